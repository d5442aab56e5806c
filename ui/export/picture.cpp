#include "ui/export/picture.h"

#include "model/base/text.h"
#include "model/report/wording/wording.h"
#include "ui/drawing.h"
#include "ui/export/differences.h"
#include "ui/export/picturekey.h"

namespace leaseline::ui {

namespace {

/// Lists the changes of leader in full, because a crowded flag has room only for a number.
class ChangeList {
public:
    ChangeList(const Timeline& timeline, Span range)
    {
        constexpr qsizetype mostListed = 60;
        const auto changes = timeline.leadership.changesIn(range);
        const bool isBrief = changes.size() > 12;
        const auto listed = changes.part(0, std::min<size_t>(changes.size(), mostListed));
        QStringList hosts;
        for (const auto& change : listed)
            hosts << change.from << change.to;
        for (const auto& change : listed) {
            const QString lease = report::leasePrefixOf(change);
            const QString length = change.leaderless ? formatDuration(*change.leaderless) : QString();
            m_items.push_back(
                {QString::number(listed.begin().index() + m_items.size() + 1),
                 report::formatMoment(timeline, change.at),
                 lease
                     + report::describeHandover(change, isBrief ? QString() : shortHost(change.from, hosts),
                                                shortHost(change.to, hosts)),
                 length.isEmpty() ? (isBrief ? "unobserved" : report::explanationOf(change))
                 : isBrief        ? length
                                  : "lease " + nameOf(change.kind) + ", " + length + " without a leader"});
            const auto& item = m_items.back();
            m_timeWidth = std::max(m_timeWidth, widthOf(item.time, uiFont(12)) + 12);
            m_hostsWidth = std::min(std::max(m_hostsWidth, widthOf(item.hosts, uiFont(12))), isBrief ? 130.0 : 330.0);
            m_outcomeWidth = std::max(m_outcomeWidth, widthOf(item.outcome, uiFont(12)));
        }
        if (std::ssize(changes) > mostListed)
            m_items.push_back({.hosts = "and " + formatNumber(double(std::ssize(changes) - mostListed)) + " more"});
    }

    double heightAt(double width) const { return m_items.empty() ? 0 : rowHeight * double(rowsAt(width)) + 8; }

    void paint(QPainter& painter, const QRectF& box, const Theme& theme) const
    {
        for (size_t index = 0; index < m_items.size(); ++index) {
            const auto& item = m_items[index];
            const auto [column, row] = std::div(int(index), int(rowsAt(box.width())));
            QRectF cell(box.left() + column * columnWidth(), box.top() + row * rowHeight, 0, rowHeight);
            const auto put = [&](double width, const QString& text, const TextStyle& style) {
                cell = {cell.right(), cell.top(), width, rowHeight};
                drawLine(painter, cell.adjusted(0, 0, -6, 0), text, style, Qt::AlignLeft, Qt::ElideMiddle);
            };
            put(numberWidth(), item.number, {uiFont(12, QFont::DemiBold), theme.red});
            put(m_timeWidth, item.time, {uiFont(12), theme.muted});
            put(item.number.isEmpty() ? 120 : m_hostsWidth + 8, item.hosts, {uiFont(12), theme.text});
            put(m_outcomeWidth + 8, item.outcome, {uiFont(12), theme.muted});
        }
    }

private:
    struct Item {
        QString number;
        QString time;
        QString hosts;
        QString outcome;
    };
    static constexpr double rowHeight = 17;

    double numberWidth() const { return m_items.front().number.size() > 1 || m_items.size() > 8 ? 32 : 24; }
    double columnWidth() const { return numberWidth() + m_timeWidth + m_hostsWidth + m_outcomeWidth + 30; }
    size_t rowsAt(double width) const
    {
        const auto columns = size_t(std::max(1.0, (width + 14) / columnWidth()));
        return (m_items.size() + columns - 1) / columns;
    }

    std::vector<Item> m_items;
    double m_timeWidth = 0;
    double m_hostsWidth = 0;
    double m_outcomeWidth = 0;
};

constexpr double footerSpacing = 8;

} // namespace

Page runPage(std::shared_ptr<const Timeline> timeline, Span range, std::shared_ptr<const report::Happenings> happenings,
             const Arrangement& lanes, const Theme& theme)
{
    const Scene scene{.timeline = timeline.get(), .range = range, .isPage = true, .happenings = happenings.get()};
    const auto stack = std::make_shared<LaneStack>(lanes.withoutHeights());
    const ChangeList changes(*timeline, range);
    const PictureKey key({scene});
    const auto footerAt = [=](double width) { return footerSpacing + changes.heightAt(width) + key.heightAt(width); };
    return {.title = report::titleOf(*timeline),
            .subtitle = report::describeRun(*timeline, range),
            .theme = theme,
            .leastHeight = [=, kept = std::pair(timeline, happenings)](
                               double width) { return stack->leastHeight(scene) + footerAt(width); },
            .drawBody =
                [=, kept = std::pair(timeline, happenings)](QPainter& painter, const QRectF& box) {
                    const double footer = footerAt(box.width());
                    stack->paint(painter, box.adjusted(0, 0, 0, -footer), scene, theme);
                    changes.paint(painter, box.adjusted(0, box.height() - footer + footerSpacing, 0, 0), theme);
                    key.paint(painter, box.adjusted(0, box.height() - key.heightAt(box.width()), 0, 0), theme);
                }};
}

Page reportChart(std::shared_ptr<const Timeline> timeline, Span range,
                 std::shared_ptr<const report::Happenings> happenings, const Arrangement& lanes, const Theme& theme)
{
    const Scene scene{
        .timeline = timeline.get(), .range = range, .isPage = true, .happenings = happenings.get(), .hasFlags = false};
    const auto stack = std::make_shared<LaneStack>(lanes.withoutHeights());
    const PictureKey key({scene});
    return {.theme = theme,
            .leastWidth = 0,
            .leastHeight = [=, kept = std::pair(timeline, happenings)](
                               double width) { return stack->leastHeight(scene) + key.heightAt(width); },
            .drawBody =
                [=, kept = std::pair(timeline, happenings)](QPainter& painter, const QRectF& box) {
                    const double footer = key.heightAt(box.width());
                    stack->paint(painter, box.adjusted(0, 0, -6, -footer), scene, theme);
                    key.paint(painter, box.adjusted(0, box.height() - footer, 0, 0), theme);
                }};
}

Page comparisonPage(const AlignedRuns& runs, ChartLayout layout, Span range, const Theme& theme,
                    const report::Comparison* figures, const std::vector<report::Requirement>& requirements)
{
    const std::shared_ptr charts = chartsOf(runs, layout);
    const PictureKey key(charts->scenesToExplain(range));
    const auto table =
        figures != nullptr ? withChangesFirst(figures->table(figures->lastRun())) : report::Document::Table();
    QString remarks = QString("Times count from %1, and the scales are shared. A line breaks where it has no data.")
                          .arg(runs.alignment().name())
                      + (figures != nullptr ? ' ' + report::describeNoise(figures->baselineRuns()) + '\n'
                                                  + figures->changesOf(figures->lastRun()).toText(6)
                                            : QString());
    for (const auto& requirement : requirements)
        remarks += '\n' + figures->judge(requirement, figures->lastRun()).toText();
    const TextStyle style{uiFont(12), theme.text};
    const double tableHeight = figures != nullptr ? differencesHeight(table) + footerSpacing : 0;
    const auto footerAt = [=](double width) {
        return 2 * footerSpacing + key.heightAt(width) + drawWrapped(nullptr, {}, width, remarks, style) + tableHeight;
    };
    return {.title = figures != nullptr ? figures->title() : QString(),
            .subtitle = QString("From %1 to %2 of %3")
                            .arg(runs.offsetText(range.from), runs.offsetText(range.to), runs.alignment().name()),
            .theme = theme,
            .leastWidth = figures != nullptr ? 1300.0 : 0.0,
            .leastHeight = [=](double width) { return charts->leastHeight() + 60 + footerAt(width); },
            .drawBody =
                [=](QPainter& painter, const QRectF& box) {
                    const auto footer = box.adjusted(0, box.height() - footerAt(box.width()), 0, 0);
                    charts->paint(painter, box.adjusted(0, 0, -6, -footer.height()), range, theme, true);
                    key.paint(painter, footer, theme);
                    drawWrapped(&painter, footer.topLeft() + QPointF(0, key.heightAt(box.width()) + footerSpacing),
                                box.width(), remarks, style);
                    if (tableHeight > 0)
                        drawDifferences(painter, box.adjusted(0, box.height() - tableHeight + footerSpacing, 0, 0),
                                        table, theme);
                }};
}

} // namespace leaseline::ui
