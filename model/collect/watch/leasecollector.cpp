#include "model/collect/watch/leasecollector.h"

namespace leaseline::collect {

namespace {

QString collectionPath(const QString& name)
{
    return QString("/apis/coordination.k8s.io/v1/namespaces/%1/leases").arg(name.section('/', 0, 0));
}

kube::WatchSpec specFor(const QString& name)
{
    // A Lease counts as expired only once the watch has shown that it still works, so this watch is asked to show that
    // often.
    return {.path = collectionPath(name),
            .fieldSelector = name.contains('/') ? "metadata.name=" + name.section('/', 1) : QString(),
            .heartbeat = 5s,
            .rights = kube::grantAdvice("list and watch", "leases.coordination.k8s.io", name.section('/', 0, 0)),
            .versionPath = collectionPath(name),
            .readsLastObject = true,
            .isYardstick = true};
}

/// A Lease that a Node owns is that node's heartbeat, and not an election.
bool isOwnedByNode(const kube::Json& lease)
{
    return std::ranges::any_of(lease["metadata"]["ownerReferences"].items(),
                               [](const kube::Json& owner) { return owner["kind"].view() == "Node"; });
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
    /// The `leaseTransitions` of each Lease, by its UID.
    using Transitions = QHash<QString, qint64>;

    bool isFollowed(const kube::Json& object) const
    {
        return !isOwnedByNode(object) || context().settings.leases.contains(recordOf(object).name);
    }

    void listBegan() override
    {
        m_listed.clear();
        m_listedTransitions.clear();
    }

    void listed(const kube::Json& object) override
    {
        if (!isFollowed(object))
            return;
        m_listed.push_back(recordOf(object));
        m_listedTransitions[object["metadata"]["uid"].text()] = m_listed.back().transitions.value_or(0);
    }

    /// Looks for signs that the cluster was restored or replaced. Resource versions don't always show it: a restore can
    /// raise etcd's revision, and a new cluster may have a higher one.
    std::optional<HistoryLost::Evidence> compareWithLastList() const
    {
        bool anyRemains = false;
        for (auto known = m_transitions.begin(); known != m_transitions.end(); ++known) {
            anyRemains = anyRemains || m_listedTransitions.contains(known.key());
            if (!known.key().isEmpty() && m_listedTransitions.value(known.key(), *known) < *known)
                return HistoryLost::Evidence::TransitionsFell;
        }
        // One Lease alone may simply have been deleted.
        return anyRemains || m_transitions.size() < 2 ? std::nullopt
                                                      : std::optional(HistoryLost::Evidence::ObjectsReplaced);
    }

    void listEnded() override
    {
        if (const auto evidence = compareWithLastList()) {
            context().observe(HistoryLost{*evidence, m_lastChange});
            context().watches.startOver(m_lastChange);
            return;
        }
        m_transitions = std::exchange(m_listedTransitions, {});
        m_lastChange = m_listedAt = context().clock.now();
        m_listedRenewals.clear();
        for (const auto& record : m_listed)
            m_listedRenewals[record.name] = record.renewTime;
        if (std::ranges::none_of(m_listed, isSchedulerLease, &LeaseRecord::name))
            m_onNoSchedulerLease();
        context().observe(LeasesSeen{.watch = target().name, .complete = true, .leases = std::exchange(m_listed, {})});
    }

    /// If an API server kept running while etcd was restored, its watch cache replays the lost writes to a new watch.
    bool isOlderThanList(const LeaseRecord& record) const
    {
        return m_lostHistory && context().clock.now() - m_listedAt < longestLagAllowed
               && record.renewTime < m_listedRenewals.value(record.name);
    }

    void fellBehind(const kube::Failure& failure, Instant since) override
    {
        m_lostHistory = true;
        m_transitions.clear();
        WatchCollector::fellBehind(failure, since);
    }

    void changed(Change change, const kube::Json& object, bool replayed) override
    {
        if (!isFollowed(object))
            return;
        if (change != Change::Deleted && isOlderThanList(recordOf(object)))
            return;
        LeasesSeen seen{.watch = target().name, .replayed = replayed};
        const auto uid = object["metadata"]["uid"].text();
        if (change == Change::Deleted) {
            seen.removed << recordOf(object).name;
            m_transitions.remove(uid);
        } else {
            seen.leases.push_back(recordOf(object));
            m_transitions[uid] = seen.leases.back().transitions.value_or(0);
        }
        m_lastChange = context().clock.now();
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
    Transitions m_listedTransitions;
    Transitions m_transitions;
    Instant m_lastChange;
    bool m_lostHistory = false;
    Instant m_listedAt;
    QHash<QString, std::optional<WallTime>> m_listedRenewals;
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
    // The pacer also calls this after the workstation has slept, when no search was asked for. That attempt must be
    // ended, or no later one could begin.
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
