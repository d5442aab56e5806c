#include "ui/timeline/lanes/otherschedulerlanes.h"

#include "model/report/wording/schedulertext.h"

namespace leaseline::ui {

namespace {

using analysis::SchedulerIdentity;

/// Collects the lines of all other schedulers for one lane.
class SharedChart {
public:
    SharedChart(const Timeline& timeline, const char* title)
        : m_timeline(timeline)
        , m_content{.title = title, .showsOnlyHighest = true}
    {
    }

    /// A line of its leader's metrics, if that has ever had a value.
    void addOfLeader(const SchedulerIdentity& scheduler, MetricId id, const QString& name)
    {
        if (scheduler.key.isEmpty() || m_timeline.series(id, name, scheduler.key).points().empty())
            return;
        add({.metric = id, .name = name, .legend = scheduler.name + ' ' + name, .otherScheduler = scheduler.key},
            {&m_timeline.otherSchedulers.at(scheduler.key).state.leaderHealth, scheduler.name + ' '});
    }

    /// A line of the pod watch for each of its profiles. Gives whether there is any.
    bool addOfPodWatch(const SchedulerIdentity& scheduler, MetricId id, const QString& suffix)
    {
        const size_t before = m_content.lines.size();
        for (const auto& profile : scheduler.profiles) {
            if (m_timeline.family(id).series.contains(profile))
                add({id, profile, profile + suffix}, {&m_timeline.healthOf(Source::Pods), "pod watch "});
        }
        return m_content.lines.size() > before;
    }

    ChartContent finish(const std::vector<SchedulerIdentity>& schedulers)
    {
        if (!m_content.lines.empty())
            return m_content;
        QStringList reasons;
        for (const auto& scheduler : schedulers) {
            const auto why = report::whyUnseen(scheduler, m_timeline);
            reasons << scheduler.name + ": " + (why.isEmpty() ? "idle" : why);
        }
        m_content.whyEmpty = reasons.isEmpty() ? "no other scheduler was found" : reasons.join("; ");
        return m_content;
    }

private:
    void add(LineSpec line, const GapSource& source)
    {
        line.ink = lineInks.at(m_content.lines.size() % lineInks.size());
        m_content.lines.push_back(line);
        if (std::ranges::count(m_content.sources, source.health, &GapSource::health) == 0)
            m_content.sources.push_back(source);
    }

    const Timeline& m_timeline;
    ChartContent m_content;
};

void addLatencyLines(SharedChart& chart, const SchedulerIdentity& scheduler)
{
    for (const char* quantile : {"p50", "p99"})
        chart.addOfLeader(scheduler, metric::attemptLatency, quantile);
}

void addPendingLines(SharedChart& chart, const SchedulerIdentity& scheduler)
{
    for (const char* queue : {"active", "backoff", "unschedulable", "gated"})
        chart.addOfLeader(scheduler, metric::queues, queue);
    chart.addOfPodWatch(scheduler, metric::otherBacklog, " seen by API server");
}

void addThroughputLines(SharedChart& chart, const SchedulerIdentity& scheduler)
{
    if (!chart.addOfPodWatch(scheduler, metric::otherThroughput, " bound"))
        chart.addOfLeader(scheduler, metric::leaderThroughput, "bound");
}

LaneKind sharedLane(const char* id, const char* title, Unit unit,
                    void (*addLines)(SharedChart&, const SchedulerIdentity&))
{
    const auto content = [=](const Timeline& timeline) {
        SharedChart chart(timeline, title);
        const auto schedulers = analysis::otherSchedulersOf(timeline);
        for (const auto& scheduler : schedulers)
            addLines(chart, scheduler);
        return chart.finish(schedulers);
    };
    return {.id = id,
            .title = title,
            .group = Source::Scheduler,
            .chart = ChartSpec{unit, unit == Unit::Seconds ? 2.4 : 1.5, content}};
}

} // namespace

std::vector<LaneKind> otherSchedulerLanes()
{
    return {sharedLane("other-latency", "Other schedulers' attempt latency", Unit::Seconds, addLatencyLines),
            sharedLane("other-pending", "Other schedulers' pending pods", Unit::Count, addPendingLines),
            sharedLane("other-throughput", "Other schedulers' throughput, pods/s", Unit::Count, addThroughputLines)};
}

} // namespace leaseline::ui
