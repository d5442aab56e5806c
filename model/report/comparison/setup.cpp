#include "model/report/comparison/setup.h"

#include "model/base/text.h"
#include "model/report/wording/figuretext.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

namespace {

const char* const offeredLoad = "the rate of pod creation";

QString distinctOf(QStringList texts, const char* separator)
{
    texts.sort();
    texts.removeDuplicates();
    return texts.join(separator);
}

/// The mean over the seconds in which any pod was created.
std::optional<double> creationRateIn(const Timeline& timeline, Span range)
{
    double pods = 0;
    Duration busy = 0s;
    for (const auto& interval : endingIn(timeline.pods.intervals, range)) {
        if (const int created = timeline.podsOf(interval, PodScope::All).created; interval.timed && created > 0) {
            pods += created;
            busy += interval.span.length();
        }
    }
    return busy > 0s ? std::optional(pods / toSeconds(busy)) : std::nullopt;
}

} // namespace

Setup::Setup(const analysis::Summary& summary, const Timeline& timeline)
{
    const auto topic = [this](const QString& name, bool isKnown) -> std::optional<Facts>& {
        return m_topics.emplace_back(name, isKnown ? std::optional(Facts()) : std::nullopt).second;
    };
    if (auto& facts = topic("the version of Kubernetes", !timeline.version.isEmpty()))
        (*facts)["Kubernetes"] = {timeline.version};
    for (const auto& component : catalog::components())
        addComponent(component, summary);

    for (const auto& component : catalog::components()) {
        if (!component.hasElection())
            continue;
        const auto* lease = timeline.leadership.leaseOf(component);
        const auto name = QString("the %1's Lease").arg(component.noun);
        if (auto& facts = topic(name, lease != nullptr && lease->usualPause)) {
            (*facts)[name] = {formatDuration(lease->duration)};
            (*facts)[name + " renewals"] = {"every " + formatDuration(*lease->usualPause),
                                            toSeconds(*lease->usualPause), 0.2};
        }
    }
    const auto nodes = summary.figure("nodes.total").value;
    if (auto& facts = topic("the nodes", nodes.has_value()))
        (*facts)["nodes"] = {formatNumber(*nodes)};
    const auto created = summary.figure("scheduling.podsCreated");
    if (auto& facts = topic("the load", created.value && created.proof.isExact())) {
        const double rate = creationRateIn(timeline, summary.range).value_or(0);
        (*facts)["pods created"] = {formatNumber(*created.value), *created.value, 0.03};
        (*facts)[offeredLoad] = {formatNumber(rate < 10 ? rate : std::round(rate)) + " pods/s", rate, 0.1};
    }
}

void Setup::addComponent(const catalog::Component& component, const analysis::Summary& summary)
{
    QStringList versions;
    std::map<QString, QStringList> flags;
    qsizetype withFlags = 0;
    for (const auto& replica : summary.replicas) {
        if (replica.source != component.source || !replica.otherScheduler.isEmpty())
            continue;
        if (!replica.version.isEmpty())
            versions << replica.version;
        withFlags += replica.flags ? 1 : 0;
        for (const auto& flag : replica.flags.value_or(QStringList()))
            flags[flag.section('=', 0, 0)] << (flag.contains('=') ? flag.section('=', 1) : "set");
    }
    const QString owner =
        component.source == Source::Etcd ? QString("etcd's") : QString("the %1's").arg(component.noun);
    m_topics.emplace_back(owner + " version",
                          versions.isEmpty()
                              ? std::nullopt
                              : std::optional(Facts{{owner + " version", {distinctOf(versions, " and ")}}}));
    // The flags come from the pods, which also tell how many replicas there are.
    Facts facts{{owner + " replicas", {QString::number(withFlags)}}};
    for (const auto& [name, values] : flags)
        facts[owner + " --" + name] = {
            distinctOf(values.size() < withFlags ? values + QStringList("not set") : values, " and ")};
    m_topics.emplace_back(owner + " flags", withFlags > 0 ? std::optional(facts) : std::nullopt);
}

bool Setup::Fact::isLike(const Fact& other) const
{
    return text == other.text
           || (tolerance > 0 && std::abs(number - other.number) <= tolerance * std::max(number, other.number));
}

Setup::Changes Setup::changesFrom(const std::vector<const Setup*>& baseline) const
{
    Changes changes;
    for (size_t index = 0; index < m_topics.size(); ++index) {
        const auto& topic = m_topics[index].first;
        const auto& own = m_topics[index].second;
        std::vector<Facts> before;
        for (const auto* each : baseline) {
            if (const auto& facts = each->m_topics[index].second)
                before.push_back(*facts);
        }
        if (!own || before.size() < baseline.size()) {
            changes.unknown << topic;
            continue;
        }
        auto all = *own;
        for (const auto& facts : before)
            all.insert(facts.begin(), facts.end());
        for (const auto& entry : all) {
            const auto in = [&](const Facts& facts) {
                return facts.contains(entry.first) ? facts.at(entry.first) : Fact{"not set"};
            };
            if (std::ranges::all_of(before, [&](const Facts& facts) { return in(facts).isLike(in(*own)); }))
                continue;
            QStringList texts;
            for (const auto& facts : before)
                texts << in(facts).text;
            const Change change{entry.first, distinctOf(texts, " or "), in(*own).text};
            // A component that went along with the cluster's version is no change of its own.
            const auto& told = changes.changed;
            if (told.empty() || !topic.endsWith(u"version") || told.front().from != change.from
                || told.front().to != change.to)
                changes.changed.push_back(change);
        }
    }
    changes.hasOtherLoad = std::ranges::count(changes.changed, QString(offeredLoad), &Change::what) > 0;
    return changes;
}

QString Setup::Changes::toText(qsizetype most) const
{
    QStringList parts;
    for (const auto& [what, from, to] : changed)
        parts << QString("%1, from %2 to %3").arg(what, from, to);
    if (parts.size() > most)
        parts = parts.first(most) << QString("and %1 more").arg(parts.size() - most);
    const QString text =
        parts.isEmpty() ? "No change of set-up or load was seen." : "Changed: " + parts.join("; ") + '.';
    QStringList kinds;
    for (const auto& topic : unknown)
        kinds << (topic.endsWith(u"version") ? "some versions"
                  : topic.endsWith(u"flags") ? "some tuning flags"
                                             : topic);
    kinds.removeDuplicates();
    return kinds.isEmpty() ? text : text + " Not known of every run: " + listSome(kinds, 6) + '.';
}

} // namespace leaseline::report
