#include "model/report/verdicts/requirement.h"

#include "model/base/text.h"
#include "model/report/formats/summaryjson.h"
#include "model/report/wording/figuretext.h"
#include "model/report/wording/reasontext.h"

#include <QRegularExpression>

namespace leaseline::report {

namespace {

QJsonValue numberOf(const QString& text, bool mayBeTime)
{
    if (const auto duration = parseDuration(text); duration && mayBeTime)
        return toSeconds(*duration);
    bool isNumber = false;
    const double number = text.toDouble(&isNumber);
    return isNumber && std::isfinite(number) ? QJsonValue(number) : QJsonValue();
}

/// Null if the text is not of that type.
QJsonValue limitOf(const QString& text, const FigurePath& figure)
{
    const auto type = figure.type();
    static const QRegularExpression quoted(R"(^(["'])(.*)\1$)");
    if (type == QJsonValue::String)
        return QString(text).replace(quoted, "\\2");
    if (type == QJsonValue::Bool)
        return text == u"true" || text == u"false" ? QJsonValue(text == u"true") : QJsonValue();
    return numberOf(text, figure.isTime());
}

bool proves(const FigureValue& figure, const QString& relation, const QJsonValue& wanted)
{
    const double value = figure.value.toDouble();
    const double limit = wanted.toDouble();
    if (figure.isUnknown())
        return false;
    if (relation == u">" || (figure.isLowerBound() && relation == u"!="))
        return value > limit;
    if (relation == u">=")
        return value >= limit;
    if (figure.isLowerBound())
        return false;
    if (relation.startsWith('<'))
        return relation == u"<" ? value < limit : value <= limit;
    return (figure.value == wanted) == (relation == u"==");
}

QString spelledOut(const FigureValue& figure)
{
    const auto& value = figure.value;
    const QString text = figure.isUnknown() ? "unknown"
                         : value.isDouble()
                             ? (figure.isLowerBound() ? "at least " : "") + QString::number(value.toDouble(), 'g', 10)
                             : value.toVariant().toString();
    return figure.proof.isExact() ? text : text + ", as " + textOf(figure.proof.reason);
}

} // namespace

bool Verdict::isDisproved() const
{
    static const std::map<QString, QString> opposites{{"<", ">="}, {"<=", ">"},  {">", "<="},
                                                      {">=", "<"}, {"==", "!="}, {"!=", "=="}};
    const auto& opposite = opposites.at(relation);
    return !limit.isNull() && (!baseline || baseline->proof.isExact() || opposite.startsWith('<'))
           && proves(figure, opposite, limit);
}

QString Verdict::grounds() const
{
    const QString text =
        "it is " + spelledOut(figure) + (baseline ? "; the baseline is " + spelledOut(*baseline) : QString());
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
    QJsonObject json{{"requirement", requirement},
                     {"holds", holds},
                     {"value", figure.isUnknown() ? QJsonValue() : figure.value},
                     {"isLowerBound", figure.isLowerBound()},
                     {"caveat", figure.proof.isExact() ? QJsonValue() : textOf(figure.proof.reason)},
                     {"coverage", coverageToJson(coverage)}};
    if (baseline) {
        json["baseline"] = baseline->isUnknown() ? QJsonValue() : baseline->value;
        json["limit"] = limit;
    }
    return json;
}

Result<Requirement> Requirement::parse(const QString& text, bool hasBaseline)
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
    requirement.m_path = parts.captured(1).simplified();
    if (figure->type() == QJsonValue::Double && parts.captured(3).contains(u"baseline")) {
        requirement.m_relative = relativeFrom(parts.captured(3), *figure);
        if (!hasBaseline)
            return refuse("there is no baseline here. Use compare, or a report with --baseline");
        if (!requirement.m_relative)
            return refuse("write such as baseline, baseline + 10%, baseline * 1.1 or, for a time, baseline + 200ms");
        return requirement;
    }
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

Result<std::vector<Requirement>> Requirement::parseAll(const QStringList& texts, bool hasBaseline)
{
    std::vector<Requirement> all;
    for (const auto& text : texts) {
        const auto requirement = parse(text, hasBaseline);
        if (!requirement)
            return requirement.error();
        all.push_back(*requirement);
    }
    return all;
}

std::optional<Requirement::Relative> Requirement::relativeFrom(const QString& text, const FigurePath& figure)
{
    static const QRegularExpression form(R"(^(?:(\S+?)\*)?baseline(?:([-+*])([^-+*%]+)(%)?)?$)");
    const auto parts = form.match(QString(text).remove(' '));
    if (!parts.hasMatch() || (parts.hasCaptured(1) && parts.hasCaptured(2)))
        return std::nullopt;
    if (!parts.hasCaptured(1) && !parts.hasCaptured(2))
        return Relative();
    const bool isFactor = parts.hasCaptured(1) || parts.captured(2) == u"*";
    const bool isPercent = parts.hasCaptured(4);
    const auto amount =
        numberOf(parts.captured(parts.hasCaptured(1) ? 1 : 3), !isFactor && !isPercent && figure.isTime());
    if (amount.isNull() || (isFactor && isPercent))
        return std::nullopt;
    const double change = parts.captured(2) == u"-" ? -amount.toDouble() : amount.toDouble();
    const auto relative = isFactor ? Relative{change} : isPercent ? Relative{1 + change / 100} : Relative{1, change};
    return relative.factor > 0 ? std::optional(relative) : std::nullopt;
}

Verdict Requirement::judge(const analysis::Summary& summary, const Timeline& timeline,
                           const FigureValue& baseline) const
{
    Verdict verdict{.requirement = m_text,
                    .figure = m_figure.valueIn(summary, timeline),
                    .limit = m_limit,
                    .path = m_path,
                    .relation = m_relation};
    if (m_relative) {
        verdict.baseline = baseline;
        // Rounding keeps a value that is just 10% above the baseline within a limit of 10%.
        if (!baseline.isUnknown() && baseline.value.isDouble())
            verdict.limit =
                std::round((baseline.value.toDouble() * m_relative->factor + m_relative->offset) * 1e9) / 1e9;
    }
    // A baseline that is a lower bound may truly be higher, which helps only against an upper limit.
    verdict.holds = !verdict.limit.isNull() && (!m_relative || baseline.proof.isExact() || m_relation.startsWith('<'))
                    && proves(verdict.figure, m_relation, verdict.limit);
    for (const auto source : m_figure.sources(summary))
        verdict.coverage[source] = summary.coverage.at(source);
    return verdict;
}

} // namespace leaseline::report
