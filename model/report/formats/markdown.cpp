#include "model/base/overloaded.h"
#include "model/report/formats/document.h"

#include <QRegularExpression>
#include <QUrl>

namespace leaseline::report {

namespace {

/// Escapes Markdown. It also puts an invisible word joiner after `@`, `#` and the start of a URL, so that a ticket
/// system makes no mention, reference or link of them.
QString escaped(QString text)
{
    static const QRegularExpression markup(R"(([\\`*_\[\]<>|~&$]|^[-+=#]))");
    static const QRegularExpression listNumber(R"(^(\d+)([.)] ))");
    static const QRegularExpression trigger(R"(([@#]|:(?=//)|(?<=\bwww)\.))");
    return text.replace(markup, R"(\\1)").replace(listNumber, R"(\1\\2)").replace(trigger, "\\1\u2060");
}

QString markdownRow(QStringList cells)
{
    for (auto& cell : cells)
        cell = escaped(cell);
    return "| " + cells.join(" | ") + " |\n";
}

QString markdownTable(const Document::Table& table)
{
    QString text = '\n' + markdownRow(table.header) + QString("|---").repeated(table.header.size()) + "|\n";
    for (const auto& row : table.rows)
        text += markdownRow(row);
    return text;
}

} // namespace

QString toMarkdown(const Document& document)
{
    const Overloaded markup{
        [](const Document::Heading& heading) -> QString {
            return (heading.isMinor ? "\n### " : "\n## ") + escaped(heading.text) + '\n';
        },
        [](const Document::Paragraph& paragraph) -> QString {
            return '\n' + (paragraph.lead.isEmpty() ? QString() : "**" + escaped(paragraph.lead) + "** ")
                   + escaped(paragraph.text) + '\n';
        },
        [](const std::vector<Document::Step>& steps) {
            QString text = "\n";
            for (const auto& [lead, what, detail] : steps)
                text += "- " + (lead.isEmpty() ? QString() : "**" + escaped(lead) + "** ")
                        + escaped(detail.isEmpty() ? what : what + " (" + detail + ')') + '\n';
            return text;
        },
        [](const Document::Table& table) { return markdownTable(table); },
        [](const std::vector<Document::Tile>& tiles) {
            QString text = "\n";
            for (const auto& tile : tiles)
                text +=
                    QString("- %1: **%2** (%3)\n").arg(escaped(tile.title), escaped(tile.value), escaped(tile.note));
            return text;
        },
        [](const Document::Picture& picture) {
            return picture.file.isEmpty()
                       ? QString()
                       : QString("\n![%1](%2)\n")
                             .arg(escaped(picture.description), QUrl::toPercentEncoding(picture.file));
        },
    };
    QString text = "# " + escaped(document.title) + "\n\n" + escaped(document.subtitle) + '\n';
    for (const auto& block : document.blocks)
        text += std::visit(markup, block);
    return text;
}

} // namespace leaseline::report
