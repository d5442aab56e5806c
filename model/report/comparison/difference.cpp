#include "model/report/comparison/difference.h"

#include "model/base/text.h"
#include "model/report/wording/figuretext.h"

#include <QJsonArray>

namespace leaseline::report {

using analysis::FigureUnit;

namespace {

/// A change counts from this share of the baseline. One run says nothing of the noise, so it needs more.
double leastChange(size_t baselineRuns)
{
    return baselineRuns > 1 ? 0.05 : 0.1;
}

QString sizeOfChange(double change, FigureUnit unit)
{
    return unit == FigureUnit::Share ? formatPercent(std::abs(change) + 1e-9) + " points"
                                     : formatValue(std::abs(change), unit);
}

} // namespace

Difference::Difference(ComparedFigure figure, std::vector<FigureValue> baseline, const std::optional<FigureValue>& run)
    : m_figure(std::move(figure))
    , m_run(run.value_or(FigureValue()))
    , m_appliesToBaseline(!baseline.empty())
    , m_appliesToRun(run.has_value())
{
    const size_t all = baseline.size();
    if (std::erase_if(baseline, [](const FigureValue& each) { return each.value.isNull(); }) > 0 && !baseline.empty())
        m_remark = QString(", by %1 of %2 runs").arg(baseline.size()).arg(all);
    m_baseline = medianOf(baseline);
    if (baseline.size() > 1 && m_baseline.value.isDouble()) {
        const auto [lowest, highest] =
            std::ranges::minmax(baseline, {}, [](const FigureValue& each) { return each.value.toDouble(); });
        m_range = {lowest.value.toDouble(), highest.value.toDouble()};
    }
    m_outcome = judge(baseline.size());
}

Difference::Outcome Difference::judge(size_t baselineRuns) const
{
    if (!change())
        return Outcome::Unknown;
    const double middle = m_baseline.value.toDouble();
    const double value = m_run.value.toDouble();
    const auto [lowest, highest] = m_range.value_or(std::pair(middle, middle));
    // One more run of the same kind often falls a little outside the range of a few, by about their mean spacing.
    const double spacing = baselineRuns > 1 ? (highest - lowest) / double(baselineRuns - 1) : 0;
    const double least =
        std::max(m_figure.jitter, m_figure.unit == FigureUnit::Share ? 0 : leastChange(baselineRuns) * middle);
    // Whichever is a lower bound may truly be any higher.
    const bool isHigher = m_baseline.proof.isExact() && value > std::max(highest + spacing, middle + least);
    const bool isLower = m_run.proof.isExact() && value < std::min(lowest - spacing, middle - least);
    if (!isHigher && !isLower)
        return m_baseline.proof.isExact() && m_run.proof.isExact() ? Outcome::NoClearChange : Outcome::Unknown;
    if (m_figure.better == Better::Neither)
        return isHigher ? Outcome::Higher : Outcome::Lower;
    return isHigher == (m_figure.better == Better::Higher) ? Outcome::Better : Outcome::Worse;
}

std::optional<double> Difference::change() const
{
    if (!m_baseline.value.isDouble() || !m_run.value.isDouble() || m_baseline.isUnknown() || m_run.isUnknown()
        || (m_baseline.isLowerBound() && m_run.isLowerBound()))
        return std::nullopt;
    return std::round((m_run.value.toDouble() - m_baseline.value.toDouble()) * 1e9) / 1e9;
}

QString Difference::textOf(const FigureValue& value, bool applies) const
{
    return !applies               ? "no failover"
           : value.value.isNull() ? "unknown"
                                  : qualified(formatValue(value.value.toDouble(), m_figure.unit), value.proof);
}

QString Difference::baselineText() const
{
    const auto text = textOf(m_baseline, m_appliesToBaseline);
    if (!m_range)
        return text + m_remark;
    const auto lowest = formatValue(m_range->first, m_figure.unit);
    const auto highest = formatValue(m_range->second, m_figure.unit);
    const bool sharesUnit = lowest.count(' ') == 1 && lowest.section(' ', 1) == highest.section(' ', 1);
    return (lowest == highest
                ? text
                : QString("%1 (%2 to %3)").arg(text, sharesUnit ? lowest.section(' ', 0, 0) : lowest, highest))
           + m_remark;
}

QString Difference::runText() const
{
    return textOf(m_run, m_appliesToRun);
}

QString Difference::differenceText() const
{
    const auto amount = change();
    if (!amount)
        return "–";
    const QString bound = m_run.isLowerBound() ? "at least " : m_baseline.isLowerBound() ? "at most " : "";
    const auto size = sizeOfChange(*amount, m_figure.unit);
    if (size == sizeOfChange(0, m_figure.unit))
        return bound.isEmpty() ? "none" : bound + size;
    return bound + (*amount > 0 ? "+" : "−") + size;
}

QString Difference::outcomeText() const
{
    const bool isBound = m_run.isLowerBound() || m_baseline.isLowerBound();
    if (m_outcome == Outcome::Unknown)
        return !m_appliesToBaseline || !m_appliesToRun             ? "–"
               : m_baseline.isLowerBound() && m_run.isLowerBound() ? "both are only bounds"
               : change()                                          ? "a bound can't tell"
                                                                   : "unknown";
    if (m_outcome == Outcome::NoClearChange)
        return "no clear change";
    const QString word =
        std::array{"better", "worse", "higher", "lower"}.at(size_t(m_outcome) - size_t(Outcome::Better));
    const double from = m_baseline.value.toDouble();
    const double percent = from > 0 ? 100 * std::abs(*change()) / from : 0;
    // From three times the baseline on, the amount is easier to grasp than a percentage.
    const auto size = m_figure.unit == FigureUnit::Share || from <= 0 || percent >= 200
                          ? sizeOfChange(*change(), m_figure.unit)
                          : formatNumber(isBound || percent > 99 ? std::floor(percent) : std::round(percent)) + '%';
    return word + (isBound ? " by at least " : " by ") + size;
}

Level Difference::level() const
{
    return m_outcome == Outcome::Better ? Level::Good : m_outcome == Outcome::Worse ? Level::Bad : Level::Neutral;
}

QJsonObject Difference::toJson() const
{
    QJsonArray lowerBounds;
    QJsonArray unproved;
    for (const auto& [side, name] : {std::pair(m_baseline, "first"), {m_run, "second"}}) {
        if (!side.value.isNull() && !side.proof.isExact())
            (side.isLowerBound() ? lowerBounds : unproved).append(name);
    }
    const auto changeIf = [&](bool applies) { return change() && applies ? QJsonValue(*change()) : QJsonValue(); };
    return {{"lowerBounds", lowerBounds},
            {"unproved", unproved},
            {"first", m_baseline.value},
            {"second", m_run.value},
            {"difference", changeIf(lowerBounds.isEmpty())},
            {"differenceAtLeast", changeIf(m_run.isLowerBound())},
            {"differenceAtMost", changeIf(m_baseline.isLowerBound())},
            {"baselineRange", m_range ? QJsonValue(QJsonArray{m_range->first, m_range->second}) : QJsonValue()},
            {"verdict",
             std::array{"unknown", "no-clear-change", "better", "worse", "higher", "lower"}.at(size_t(m_outcome))}};
}

QString describeNoise(size_t baselineRuns)
{
    const auto least = formatNumber(100 * leastChange(baselineRuns));
    return baselineRuns > 1
               ? QString("The baseline is the median of %1 runs, with their range in brackets. A change is clear if it "
                         "lies well outside that range, and is over %2%.")
                     .arg(QString::number(baselineRuns), least)
               : QString("The baseline is one run, so the noise is unknown. A change of over %1% is taken as clear.")
                     .arg(least);
}

} // namespace leaseline::report
