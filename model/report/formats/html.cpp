#include "model/base/overloaded.h"
#include "model/report/formats/document.h"

namespace leaseline::report {

namespace {

const char* const pageStyle = R"(
body { margin: 0; background: var(--page); color: var(--text); font: 14px/1.45 Inter, system-ui, sans-serif; }
main { max-width: 64em; margin: 24px auto; padding: 3em 3.5em 2em; background: var(--surface); overflow-wrap: anywhere; }
header { margin-bottom: 1em; padding-bottom: 0.5em; border-bottom: 1px solid var(--border); }
h1 { margin: 0; font-size: 2em; line-height: 1.2; }
h2 { margin: 1.15em 0 0.3em; font-size: 1.25em; }
h3 { margin: 1.1em 0 0.2em; font-size: 1.05em; }
h1, h2, h3, b, .good, .warning, .bad, .badge { font-weight: 600; }
h2, h3 { break-after: avoid; }
p { margin: 0.3em 0; }
header p, footer, th, small, .neutral { color: var(--muted); }
.good { color: var(--good); }
.warning { color: var(--warning); }
.bad { color: var(--bad); }
.badge { padding: 0.1em 0.7em; border: 1px solid; border-radius: 1em; font-size: 0.9em; }
footer, details { margin-top: 2em; }
footer, small, th { font-size: 0.92em; }
summary { cursor: pointer; font-weight: 600; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(12em, 1fr)); gap: 0.7em; margin: 1em 0; }
.tiles div { padding: 0.7em 1em; border: 1px solid var(--border); border-radius: 8px; }
.tiles small, .tiles b { display: block; }
.tiles b { font-size: 1.5em; }
figure { margin: 0.3em 0; }
svg { display: block; width: 100%; height: auto; }
table { width: 100%; border-spacing: 0; margin: 0.3em 0; }
th, td { padding: 0.3em 0 0.3em 1.2em; text-align: left; vertical-align: top; overflow-wrap: break-word; border-bottom: 1px solid var(--border); }
th:first-child, td:first-child { padding-left: 0; overflow-wrap: anywhere; }
th { font-weight: 500; }
.number { text-align: right; }
.steps td { padding: 0.15em 0 0.15em 1em; border: none; border-left: 2px solid var(--border); }
.steps td:first-child { width: 4.5em; padding-right: 1em; border: none; text-align: right; white-space: nowrap; }
figure, tr { break-inside: avoid; }
@page { margin: 13mm 15mm; }
@media print {
  body { background: var(--surface); font-size: 11.5px; line-height: 1.36; print-color-adjust: exact; }
  main { max-width: none; margin: 0; padding: 0; }
  details:not([open]) { display: none; }
}
)";

QString element(const char* tag, const QString& text, const QString& classes = {})
{
    return QString("<%1%2>%3</%1>")
        .arg(tag, classes.isEmpty() ? QString() : " class=\"" + classes + '"', text.toHtmlEscaped());
}

QString classOf(std::optional<Level> level)
{
    return level ? std::array{"neutral", "good", "warning", "bad"}.at(size_t(*level)) : "";
}

QString htmlTable(const Document::Table& table)
{
    const auto alignment = [&](size_t column) { return table.numberColumns.contains(column) ? "number" : ""; };
    QString text = "<table>\n<thead><tr>";
    for (qsizetype column = 0; column < table.header.size(); ++column)
        text += element("th", table.header[column], alignment(size_t(column)));
    text += "</tr></thead>\n";
    for (size_t row = 0; row < table.rows.size(); ++row) {
        text += "<tr>";
        const auto& cells = table.rows[row];
        for (size_t column = 0; column < size_t(cells.size()); ++column) {
            const auto& cell = cells[qsizetype(column)];
            const auto level = classOf(table.levelAt(row, column));
            text += table.endsInBadges && column + 1 == size_t(cells.size())
                        ? "<td class=\"number\">" + element("span", cell, "badge " + level) + "</td>"
                        : element("td", cell, QString(level + ' ' + alignment(column)).trimmed());
        }
        text += "</tr>\n";
    }
    return text + "</table>";
}

QString htmlBlocks(const std::vector<Document::Block>& blocks)
{
    const Overloaded markup{
        [](const Document::Heading& heading) { return element(heading.isMinor ? "h3" : "h2", heading.text); },
        [](const Document::Paragraph& paragraph) -> QString {
            return paragraph.lead.isEmpty()
                       ? element("p", paragraph.text, paragraph.isMuted ? "neutral" : "")
                       : "<p>" + element("b", paragraph.lead) + ' ' + paragraph.text.toHtmlEscaped() + "</p>";
        },
        [](const Document::Table& table) { return htmlTable(table); },
        [](const std::vector<Document::Tile>& tiles) -> QString {
            QString text = "<div class=\"tiles\">\n";
            for (const auto& tile : tiles)
                text += "<div>" + element("small", tile.title) + element("b", tile.value) + element("small", tile.note)
                        + "</div>\n";
            return text + "</div>";
        },
        [](const std::vector<Document::Step>& steps) -> QString {
            QString text = "<table class=\"steps\">\n";
            for (const auto& step : steps)
                text += "<tr>" + element("td", step.lead, &step == &steps.front() ? "bad" : "neutral") + "<td>"
                        + step.text.toHtmlEscaped()
                        + (step.detail.isEmpty() ? QString() : element("span", " · " + step.detail, "neutral"))
                        + "</td></tr>\n";
            return text + "</table>";
        },
        [](const Document::Picture& picture) {
            return picture.svg.isEmpty()
                       ? QString()
                       : QString(R"(<figure aria-label="%1">%2</figure>)")
                             .arg(picture.description.toHtmlEscaped(), QString::fromUtf8(picture.svg));
        },
    };
    QString text;
    for (const auto& block : blocks)
        text += std::visit(markup, block) + '\n';
    return text;
}

} // namespace

QString toHtml(const Document& document, const std::map<QString, QString>& colours)
{
    QString variables;
    for (const auto& [name, colour] : colours)
        variables += " --" + name + ": " + colour + ';';
    QString text = "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                   "<meta http-equiv=\"Content-Security-Policy\" "
                   "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                   + element("title", document.title) + "\n<style>\n:root {" + variables + " }" + pageStyle
                   + "</style>\n</head>\n<body>\n<main>\n<header>" + element("h1", document.title)
                   + element("p", document.subtitle) + "</header>\n" + htmlBlocks(document.blocks);
    if (!document.appendix.empty())
        text += "<details>\n<summary>Every figure, finding and gap</summary>\n" + htmlBlocks(document.appendix)
                + "</details>\n";
    return text + "<footer>" + (document.source.isEmpty() ? QString() : document.source.toHtmlEscaped() + " · ")
           + "Made by Leaseline " LEASELINE_VERSION "</footer>\n</main>\n</body>\n</html>\n";
}

} // namespace leaseline::report
