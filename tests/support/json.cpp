#include "tests/support/json.h"

#include "model/report/formats/summaryjson.h"
#include "model/report/verdicts/requirement.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

namespace leaseline::test {

QJsonObject summaryOf(const Timeline& timeline, std::optional<Span> range)
{
    return report::toJson(analysis::summarize(timeline, range.value_or(timeline.whole())), timeline);
}

QString verdictOn(const QString& requirement, const Timeline& timeline, std::optional<Span> range)
{
    const auto parsed = report::Requirement::parse(requirement);
    if (!parsed)
        qFatal("%s", qPrintable(parsed.error().message));
    return parsed->judge(analysis::summarize(timeline, range.value_or(timeline.whole())), timeline).toText();
}

bool holds(const QString& requirement, const Timeline& timeline, std::optional<Span> range)
{
    return verdictOn(requirement, timeline, range).startsWith("PASS");
}

double numberIn(const QJsonValue& value)
{
    return value.toDouble(std::numeric_limits<double>::quiet_NaN());
}

QList<QJsonObject> matching(const QJsonValue& list, const QJsonObject& wanted)
{
    QList<QJsonObject> found;
    for (const auto& value : list.toArray()) {
        const auto item = value.toObject();
        if (std::ranges::all_of(wanted.keys(), [&](const QString& key) { return item[key] == wanted[key]; }))
            found << item;
    }
    return found;
}

QString withoutCharts(QString html)
{
    return html.replace(QRegularExpression("<svg.*?</svg>", QRegularExpression::DotMatchesEverythingOption), "<svg/>");
}

QString toText(const QJsonValue& value)
{
    return QString::fromUtf8(QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact)).chopped(1).mid(1);
}

WallTime timeOf(const QJsonValue& text)
{
    const auto time = parseRfc3339(text.toString());
    if (!time)
        QTest::qFail(qPrintable(toText(text) + " is no time"), __FILE__, __LINE__);
    return time.value_or(WallTime());
}

} // namespace leaseline::test
