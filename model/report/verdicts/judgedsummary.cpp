#include "model/report/verdicts/judgedsummary.h"

#include "model/report/formats/summarydocument.h"
#include "model/report/formats/summaryjson.h"
#include "model/report/formats/summarytext.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace leaseline::report {

using namespace analysis;

QString asJson(const Summary& summary, const Timeline& timeline, const Verdicts& verdicts)
{
    auto json = toJson(summary, timeline);
    QJsonArray list;
    for (const auto& verdict : verdicts)
        list.append(verdict.toJson());
    if (!list.isEmpty())
        json["requirements"] = list;
    return QString::fromUtf8(QJsonDocument(json).toJson());
}

QString asMarkdown(const Summary& summary, const Timeline& timeline, const Verdicts& verdicts)
{
    auto document = documentOf(summary, timeline);
    Document::Table table{{"Verdict", "Requirement", "Grounds"}};
    for (const auto& verdict : verdicts)
        table.rows.push_back({verdict.holds ? "PASS" : "FAIL", verdict.requirement, verdict.grounds()});
    if (!verdicts.empty())
        document.blocks.insert(document.blocks.begin() + 1, {Document::Heading{"Requirements"}, table});
    return toMarkdown(document);
}

QString asText(const Summary& summary, const Timeline& timeline, const Verdicts& verdicts)
{
    QString text = toText(summary, timeline) + (verdicts.empty() ? "" : "\nRequirements\n");
    for (const auto& verdict : verdicts)
        text += "  " + verdict.toText() + '\n';
    return text;
}

} // namespace leaseline::report
