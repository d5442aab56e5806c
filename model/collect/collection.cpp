#include "model/collect/collection.h"

#include "model/base/text.h"
#include "model/collect/common/owncall.h"
#include "model/collect/poll/apiprobe.h"
#include "model/collect/poll/usagecollector.h"
#include "model/collect/scrape/componentcollector.h"
#include "model/collect/store/prometheuscollector.h"
#include "model/collect/store/prometheussearch.h"
#include "model/collect/watch/autoscalercollector.h"
#include "model/collect/watch/leasecollector.h"
#include "model/collect/watch/podcollector.h"

namespace leaseline::collect {

struct Collection::Collectors {
    explicit Collectors(Collection& run)
        : credentials(run.m_access, run.m_clock)
        , context{run.m_settings,
                  run.m_clock,
                  credentials,
                  watches,
                  [&run](Fact fact) { run.observe(std::move(fact)); },
                  [&run](Instant time, Fact fact) { run.observeAt(time, std::move(fact)); }}
    {
        watches.versionsFell = [&run](Instant since) {
            run.observe(HistoryLost{HistoryLost::Evidence::VersionsFell, since});
        };
        credentials.apiRequestEnded = [&run](const QString& target, Instant sent) {
            if (const auto call = ownCallOf(target, sent))
                run.observe(*call);
        };
        nodes.start();
        autoscalers.start();
        if (context.settings.prometheus) {
            prometheus.emplace(context, [this, &run](const catalog::Component& component, bool usesOwnRoutes) {
                if (!usesOwnRoutes)
                    components.erase(component.source);
                else if (auto& collector = scrape(component); run.m_nodesAnswered)
                    collector.nodesChanged();
            });
        } else {
            for (const auto source : context.settings.components())
                scrape(catalog::component(source));
        }
        if (context.settings.looksForPrometheus)
            prometheusSearch.emplace(context);
        if (context.settings.podWatch)
            pods.emplace(context).start();
    }

    ComponentCollector& scrape(const catalog::Component& component)
    {
        return components.try_emplace(component.source, context, component, nodes).first->second;
    }

    kube::Credentials credentials;
    kube::WatchGroup watches;
    Context context;
    ApiProbe probe{context};
    LeaseCollector leases{context};
    NodeCollector nodes{context};
    UsageCollector usage{context, nodes};
    std::map<Source, ComponentCollector> components;
    std::optional<PrometheusCollector> prometheus;
    std::optional<PrometheusSearch> prometheusSearch;
    AutoscalerCollector autoscalers{context};
    std::optional<PodCollector> pods;
};

Collection::Collection(kube::ClusterAccess access, Settings settings, RunClock::Source clock)
    : m_access(std::move(access))
    , m_settings(std::move(settings))
    , m_clock(std::move(clock))
{
}

Collection::~Collection() = default;

void Collection::start()
{
    observe(RunStarted{plainLine(m_access.context), m_access.api.base.toString(), m_settings.interval,
                       m_settings.usageInterval, m_settings.podWatch, m_settings.podSelector, LEASELINE_VERSION, false,
                       m_settings.components(), m_settings.apiInterval, m_settings.apiMetrics,
                       m_settings.metricRequests, m_settings.podWatch && m_settings.podStartup,
                       m_settings.podWatch && m_settings.podStartup && m_settings.podNames});
    m_unanswered = {Target::only(Source::ApiServer), Target::only(Source::Nodes), Target::only(Source::MetricsServer),
                    Target::only(Source::Autoscalers)};
    for (const auto& component : catalog::components()) {
        if (m_settings.wants(component))
            m_unanswered.push_back(Target::whole(component.source));
    }
    if (m_settings.prometheus || m_settings.looksForPrometheus)
        m_unanswered.push_back(Target::only(Source::Prometheus));
    if (m_settings.podWatch)
        m_unanswered.push_back(Target::only(Source::Pods));
    m_collectors = std::make_unique<Collectors>(*this);
    std::ranges::copy(m_collectors->leases.targets(), std::back_inserter(m_unanswered));
    connect(&m_clock, &RunClock::ticked, this, [this] { observe(Tick{}); });
}

void Collection::stop()
{
    if (!m_collectors)
        return;
    if (m_collectors->pods)
        m_collectors->pods->flush(true);
    m_collectors.reset();
    m_clock.disconnect(this);
    observe(RunEnded{});
    send(m_sequencer.releaseAll());
}

void Collection::sampleNow()
{
    if (!m_collectors)
        return;
    m_samplingSince = m_clock.now();
    m_unsampled.clear();
    if (m_collectors->pods)
        m_collectors->pods->flush();
    for (auto& [source, collector] : m_collectors->components) {
        collector.scrapeNow();
        std::ranges::copy(collector.targets(), std::back_inserter(m_unsampled));
    }
    m_collectors->usage.poll();
    m_unsampled.push_back(Target::only(Source::MetricsServer));
    // A source that is failing is not worth waiting for.
    std::erase_if(m_unsampled, [this](const Target& target) { return m_failing.contains(target); });
    if (m_unsampled.empty())
        emit sampled();
}

void Collection::sampleAt(Instant mark)
{
    if (const auto wait = mark - m_clock.now(); std::chrono::abs(wait) < 2s)
        QTimer::singleShot(toTimeout(wait), Qt::PreciseTimer, this, &Collection::sampleNow);
}

void Collection::noteSample(const Fact& fact)
{
    const auto target = targetOf(fact);
    if (!target)
        return;
    const bool hasFailed = std::holds_alternative<SourceFailed>(fact);
    hasFailed ? void(m_failing.insert(*target)) : void(m_failing.erase(*target));
    const auto started = std::visit(
        [](const auto& each) {
            if constexpr (requires { each.started; })
                return each.started;
            return Instant();
        },
        fact);
    if ((hasFailed || started >= m_samplingSince) && std::erase(m_unsampled, *target) > 0 && m_unsampled.empty())
        emit sampled();
}

void Collection::announceReady()
{
    if (!m_collectors || !m_unanswered.empty() || m_isReady)
        return;
    m_isReady =
        !m_collectors->watches.isUndecided()
        && std::ranges::none_of(m_collectors->components, [](const auto& each) { return each.second.isSearching(); });
    if (m_isReady)
        emit ready();
    else
        QTimer::singleShot(20ms, this, &Collection::announceReady);
}

void Collection::trustSchedulerPods()
{
    if (m_collectors && m_collectors->components.contains(Source::Scheduler))
        m_collectors->components.at(Source::Scheduler).trustPods();
}

void Collection::observe(Fact fact)
{
    if (m_collectors && m_collectors->prometheus)
        m_collectors->prometheus->noteOwnRoute(fact);
    const auto now = m_clock.now();
    m_sequencer.add(now, m_clock.wall(), fact);
    send(m_sequencer.release(now));
    if (m_collectors)
        passOn(fact);
    noteSample(fact);
}

void Collection::observeAt(Instant time, Fact fact)
{
    const auto now = m_clock.now();
    time = std::min(time, now);
    m_sequencer.add(time, m_clock.wall() - (now - time), std::move(fact));
}

void Collection::send(const Observations& observations)
{
    for (const auto& observation : observations) {
        emit observed(observation);
        noteFirstAnswers(observation.fact);
    }
}

/// Tells a collector what it needs to know of others: who holds its Lease, that the nodes are known, and how its
/// scrapers fare.
void Collection::passOn(const Fact& fact)
{
    for (auto& [source, collector] : m_collectors->components)
        collector.noteOutcome(fact);
    if (const auto* seen = std::get_if<LeasesSeen>(&fact)) {
        for (auto& [source, collector] : m_collectors->components) {
            for (const auto& lease : seen->leases)
                collector.leaseSeen(lease);
        }
    }
    if (targetOf(fact) == Target::only(Source::Nodes)) {
        const auto* seen = std::get_if<NodesSeen>(&fact);
        const bool first = !std::exchange(m_nodesAnswered, true);
        if (first || (seen != nullptr && seen->complete))
            m_collectors->usage.poll();
        for (auto& [source, collector] : m_collectors->components) {
            if (first || seen != nullptr)
                collector.nodesChanged();
        }
    }
}

void Collection::noteFirstAnswers(const Fact& fact)
{
    // While the user signs in, requests time out without having been sent.
    const bool isNoAnswer =
        std::holds_alternative<SourceFailed>(fact) && m_collectors && m_collectors->credentials.isSigningIn();
    if (m_isReady || isNoAnswer)
        return;
    if (const auto* found = std::get_if<RoutesFound>(&fact); found != nullptr && !found->areOfOtherSchedulers) {
        std::erase_if(m_unanswered, [&](const Target& target) {
            return target.source == found->source && target.scrapedComponent() != nullptr;
        });
        for (const auto& route : found->routes) {
            if (const Target target{found->source, route.name}; !m_answered.contains(target))
                m_unanswered.push_back(target);
        }
    } else if (std::holds_alternative<PrometheusSought>(fact)) {
        std::erase(m_unanswered, Target::only(Source::Prometheus));
    } else if (const auto target = targetOf(fact)) {
        std::erase(m_unanswered, *target);
        m_answered.insert(*target);
    }
    // Not at once, because the last failure may bring another route, which is worth waiting for too.
    if (m_unanswered.empty())
        QTimer::singleShot(0, this, &Collection::announceReady);
}

} // namespace leaseline::collect
