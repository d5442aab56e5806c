#include "model/report/verdicts/requirement.h"

#include "model/base/text.h"
#include "model/report/formats/summaryjson.h"
#include "model/report/wording/figuretext.h"
#include "model/report/wording/reasontext.h"

#include <QRegularExpression>

namespace leaseline::report {

namespace {

/// Null if the text is not of that type.
QJsonValue limitOf(const QString& text, const FigurePath& figure)
{
    const auto type = figure.type();
    static const QRegularExpression quoted(R"(^(["'])(.*)\1$)");
    if (type == QJsonValue::String)
        return QString(text).replace(quoted, "\\2");
    if (type == QJsonValue::Bool)
        return text == u"true" || text == u"false" ? QJsonValue(text == u"true") : QJsonValue();
    if (const auto duration = parseDuration(text); duration && figure.isTime())
        return toSeconds(*duration);
    bool isNumber = false;
    const double number = text.toDouble(&isNumber);
    return isNumber && std::isfinite(number) ? QJsonValue(number) : QJsonValue();
}

} // namespace

QString Verdict::grounds() const
{
    const auto& value = figure.value;
    QString text =
        "it is "
        + (figure.isUnknown() ? "unknown"
           : value.isDouble() ? (figure.isLowerBound() ? "at least " : "") + QString::number(value.toDouble(), 'g', 10)
                              : value.toVariant().toString());
    if (!figure.proof.isExact())
        text += ", as " + textOf(figure.proof.reason);
    QStringList shares;
    for (const auto& [source, share] : coverage)
        shares << nameOf(source) + ' ' + formatCoverage(share);
    return shares.isEmpty() ? text : text + "; coverage: " + shares.join(", ");
}

QString Verdict::toText() const
{
    return (holds ? "PASS  " : "FAIL  ") + requirement + "  (" + grounds() + ')';
}

QJsonObject Verdict::toJson() const
{
    return {{"requirement", requirement},
            {"holds", holds},
            {"value", figure.isUnknown() ? QJsonValue() : figure.value},
            {"isLowerBound", figure.isLowerBound()},
            {"caveat", figure.proof.isExact() ? QJsonValue() : textOf(figure.proof.reason)},
            {"coverage", coverageToJson(coverage)}};
}

Result<Requirement> Requirement::parse(const QString& text)
{
    static const QRegularExpression form(R"(^((?:[^<>=!\[]|\[[^\]]*\])+?) ?(<=|>=|==|!=|<|>) ?([^<>=].*)$)");
    Requirement requirement;
    requirement.m_text = plainLine(text);
    const auto refuse = [&](const QString& reason) {
        return Error{QString("--require \"%1\": %2.").arg(requirement.m_text, reason)};
    };
    const auto parts = form.match(requirement.m_text);
    if (!parts.hasMatch())
        return refuse(
            "write a figure, one of < <= > >= == !=, and a value, such as 'scheduling.attemptLatency.p99 < 0.1'");
    const auto figure = FigurePath::parse(parts.captured(1));
    if (!figure)
        return refuse(figure.error().message);

    requirement.m_figure = *figure;
    requirement.m_relation = parts.captured(2);
    requirement.m_limit = limitOf(parts.captured(3).trimmed(), *figure);
    const bool isNumber = figure->type() == QJsonValue::Double;
    if (requirement.m_limit.isNull() && isNumber && parseDuration(parts.captured(3).trimmed()))
        return refuse("the units differ: that figure is no time, so give a plain number");
    if (requirement.m_limit.isNull())
        return refuse(figure->isTime() ? "the value must be a number, or a time such as 100ms"
                      : isNumber       ? "the value must be a number"
                                       : "the value must be true or false");
    if (!isNumber && parts.captured(2) != u"==" && parts.captured(2) != u"!=")
        return refuse("that figure is no number, so use == or !=");
    return requirement;
}

Verdict Requirement::judge(const analysis::Summary& summary, const Timeline& timeline) const
{
    Verdict verdict{.requirement = m_text, .figure = m_figure.valueIn(summary, timeline)};
    verdict.holds = isMetBy(verdict.figure);
    for (const auto source : m_figure.sources(summary))
        verdict.coverage[source] = summary.coverage.at(source);
    return verdict;
}

bool Requirement::isMetBy(const FigureValue& figure) const
{
    const double value = figure.value.toDouble();
    const double limit = m_limit.toDouble();
    if (figure.isUnknown())
        return false;
    if (m_relation == u">" || (figure.isLowerBound() && m_relation == u"!="))
        return value > limit;
    if (m_relation == u">=")
        return value >= limit;
    if (figure.isLowerBound())
        return false;
    if (m_relation.startsWith('<'))
        return m_relation == u"<" ? value < limit : value <= limit;
    return (figure.value == m_limit) == (m_relation == u"==");
}

} // namespace leaseline::report
