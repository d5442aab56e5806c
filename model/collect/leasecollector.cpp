#include "model/collect/leasecollector.h"

namespace leaseline::collect {

namespace {

QString collectionPath(const QString& name)
{
    return QString("/apis/coordination.k8s.io/v1/namespaces/%1/leases").arg(name.section('/', 0, 0));
}

kube::WatchSpec specFor(const QString& name)
{
    // A dead leader is declared only once the watch has proved itself alive, so its heartbeat is short.
    return {.path = collectionPath(name),
            .fieldSelector = name.contains('/') ? "metadata.name=" + name.section('/', 1) : QString(),
            .heartbeat = 5s,
            .rights = kube::grantAdvice("list and watch", "leases.coordination.k8s.io", name.section('/', 0, 0))};
}

LeaseRecord recordOf(const kube::Json& lease)
{
    const auto metadata = lease["metadata"];
    const auto spec = lease["spec"];
    const auto labels = metadata["labels"];
    return {.name = metadata["namespace"].text() + '/' + metadata["name"].text(),
            .holder = spec["holderIdentity"].text(),
            .durationSeconds = spec["leaseDurationSeconds"].integer(),
            .acquireTime = parseRfc3339(spec["acquireTime"].text()),
            .renewTime = parseRfc3339(spec["renewTime"].text()),
            .transitions = spec["leaseTransitions"].integer(),
            .isIdentity = labels["apiserver.kubernetes.io/identity"].exists()
                          || labels["k8s.io/component"].view() == "kube-apiserver"};
}

} // namespace

class LeaseCollector::Watch final : public WatchCollector {
public:
    Watch(const Context& context, const QString& name, std::function<void()> onNoSchedulerLease)
        : WatchCollector(context, {Source::Leases, name}, specFor(name))
        , m_onNoSchedulerLease(std::move(onNoSchedulerLease))
    {
    }

private:
    void listBegan() override { m_listed.clear(); }
    void listed(const kube::Json& object) override { m_listed.push_back(recordOf(object)); }

    void listEnded() override
    {
        if (std::ranges::none_of(m_listed, isSchedulerLease, &LeaseRecord::name))
            m_onNoSchedulerLease();
        context().observe(LeasesSeen{.watch = target().name, .complete = true, .leases = std::exchange(m_listed, {})});
    }

    void changed(Change change, const kube::Json& object, bool replayed) override
    {
        LeasesSeen seen{.watch = target().name, .replayed = replayed};
        if (change == Change::Deleted)
            seen.removed << recordOf(object).name;
        else
            seen.leases.push_back(recordOf(object));
        context().observe(std::move(seen));
    }

    void failed(const kube::Failure& failure, Instant since) override
    {
        if (failure.status == 403)
            m_onNoSchedulerLease();
        WatchCollector::failed(failure, since);
    }

    std::function<void()> m_onNoSchedulerLease;
    std::vector<LeaseRecord> m_listed;
};

LeaseCollector::LeaseCollector(const Context& context)
    : m_context(context)
    , m_channel(context.credentials)
    , m_search(
          context.clock, context.settings.interval, [this] { lookForOpenShift(); }, [this] { m_channel.reset(); })
{
    follow("kube-system");
    for (const auto& name : context.settings.leases) {
        if (!name.startsWith("kube-system/"))
            follow(name);
    }
}

LeaseCollector::~LeaseCollector() = default;

void LeaseCollector::follow(const QString& name)
{
    const Target target{Source::Leases, name};
    if (std::ranges::find(m_targets, target) != m_targets.end())
        return;
    m_targets.push_back(target);
    m_watches.push_back(std::make_unique<Watch>(m_context, name, [this, name] {
        if (name == "kube-system" && !std::exchange(m_searched, true))
            m_search.hurry();
    }));
    m_watches.back()->start();
}

void LeaseCollector::lookForOpenShift()
{
    // A wake from sleep asks too, and the attempt must end for a later one to begin.
    if (!m_searched) {
        m_search.rest(24h);
        return;
    }
    const QString target = collectionPath(openShiftLease) + "?fieldSelector=metadata.name%3Dkube-scheduler";
    m_channel.fetch({target}, [this](const auto& response) {
        if (response && response->body.contains("holderIdentity"))
            follow(openShiftLease);
        if (!response && response.error().status != 403 && response.error().status != 404)
            m_search.failed(response.error().retryAfter);
        else
            m_channel.reset();
    });
}

} // namespace leaseline::collect
