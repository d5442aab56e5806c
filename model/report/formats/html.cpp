#include "model/base/overloaded.h"
#include "model/report/formats/document.h"

namespace leaseline::report {

namespace {

const char* const pageStyle = R"(
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 Inter, system-ui, sans-serif; }
main { max-width: 1280px; margin: 0 auto; padding: 32px 24px 48px; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 28px; } h2 { margin: 36px 0 10px; font-size: 20px; } h3 { margin: 26px 0 4px; font-size: 16px; }
h1, h2, h3, b { font-weight: 600; } h2, h3 { break-after: avoid; } p { margin: 4px 0 10px; }
header p, footer, th, small { color: var(--muted); } footer { margin-top: 36px; font-size: 13px; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(170px, 1fr)); gap: 10px; margin: 20px 0; }
.tiles div, img, table { background: var(--surface); border: 1px solid var(--border); border-radius: 8px; }
.tiles div { padding: 10px 14px; } .tiles small, .tiles b { display: block; } .tiles b { font-size: 23px; }
small { font-size: 13px; } img { display: block; width: 100%; box-sizing: border-box; margin: 10px 0; }
table { width: 100%; border-spacing: 0; margin: 10px 0; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 7px 14px; text-align: left; vertical-align: top; overflow-wrap: break-word; } th { font-weight: 500; }
td { border-top: 1px solid var(--border); } img, tr { break-inside: avoid; }
)";

QString element(const char* tag, const QString& text)
{
    return QString("<%1>%2</%1>").arg(tag, text.toHtmlEscaped());
}

QString htmlRow(const char* tag, const QStringList& cells)
{
    QString text = "<tr>";
    for (const auto& cell : cells)
        text += element(tag, cell);
    return text + "</tr>\n";
}

} // namespace

QString toHtml(const Document& document, const std::map<QString, QString>& colours)
{
    const Overloaded markup{
        [](const Document::Heading& heading) { return element(heading.isMinor ? "h3" : "h2", heading.text); },
        [](const Document::Paragraph& paragraph) { return element("p", paragraph.text); },
        [](const Document::Table& table) -> QString {
            QString text = "<table>\n" + htmlRow("th", table.header);
            for (const auto& row : table.rows)
                text += htmlRow("td", row);
            return text + "</table>";
        },
        [](const std::vector<Document::Tile>& tiles) -> QString {
            QString text = "<div class=\"tiles\">\n";
            for (const auto& tile : tiles)
                text += "<div>" + element("small", tile.title) + element("b", tile.value) + element("small", tile.note)
                        + "</div>\n";
            return text + "</div>";
        },
        [](const Document::Picture& picture) {
            return QString(R"(<img alt="%1" src="data:image/png;base64,%2">)")
                .arg(picture.description.toHtmlEscaped(), QLatin1String(picture.png.toBase64()));
        },
    };

    QString variables;
    for (const auto& [name, colour] : colours)
        variables += " --" + name + ": " + colour + ';';
    QString text = "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                   "<meta http-equiv=\"Content-Security-Policy\" "
                   "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
                   + element("title", document.title) + "\n<style>\n:root {" + variables + " }" + pageStyle
                   + "</style>\n</head>\n<body>\n<main>\n<header>" + element("h1", document.title)
                   + element("p", document.subtitle) + "</header>\n";
    for (const auto& block : document.blocks)
        text += std::visit(markup, block) + '\n';
    return text + "<footer>Made by Leaseline " LEASELINE_VERSION "</footer>\n</main>\n</body>\n</html>\n";
}

} // namespace leaseline::report
