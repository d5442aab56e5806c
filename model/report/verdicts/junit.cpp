#include "model/report/verdicts/junit.h"

#include "model/report/wording/objectivetext.h"

#include <QXmlStreamWriter>

namespace leaseline::report {
namespace {

struct TestCase {
    QString group;
    QString name;
    /// `failure`, `skipped`, or empty if it passed.
    QString element;
    QString message;
};

} // namespace

QByteArray asJUnit(const analysis::Summary& summary, const Timeline& timeline, const Verdicts& verdicts,
                   bool areObjectivesRequired)
{
    using Outcome = analysis::ObjectiveVerdict::Outcome;
    std::vector<TestCase> cases;
    for (const auto& each : summary.objectives) {
        const bool isSkipped = each.outcome == Outcome::Unknown && !areObjectivesRequired;
        cases.push_back({"objectives", each.objective->id,
                         isSkipped                      ? "skipped"
                         : each.outcome == Outcome::Met ? ""
                                                        : "failure",
                         nameOf(each.outcome) + ": " + reasonOf(each)});
    }
    for (const auto& each : verdicts) {
        if (std::ranges::count(cases, each.requirement, &TestCase::name) == 0)
            cases.push_back({"requirements", each.requirement, each.holds ? "" : "failure", each.grounds()});
    }

    QByteArray text;
    QXmlStreamWriter xml(&text);
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", "leaseline");
    xml.writeAttribute("tests", QString::number(cases.size()));
    xml.writeAttribute("failures", QString::number(std::ranges::count(cases, QString("failure"), &TestCase::element)));
    xml.writeAttribute("errors", "0");
    xml.writeAttribute("skipped", QString::number(std::ranges::count(cases, QString("skipped"), &TestCase::element)));
    xml.writeAttribute("time", QString::number(toSeconds(summary.range.length()), 'f', 3));
    xml.writeAttribute("timestamp", formatRfc3339(timeline.clock.at(summary.range.from)).left(19));
    for (const auto& each : cases) {
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", "leaseline." + each.group);
        xml.writeAttribute("name", each.name);
        if (!each.element.isEmpty()) {
            xml.writeEmptyElement(each.element);
            xml.writeAttribute("message", each.message);
        }
        xml.writeTextElement("system-out", each.message);
        xml.writeEndElement();
    }
    xml.writeEndDocument();
    return text;
}

} // namespace leaseline::report
