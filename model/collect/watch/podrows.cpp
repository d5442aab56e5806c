#include "model/collect/watch/podrows.h"

#include <algorithm>
#include <unordered_set>

namespace leaseline::collect {

namespace {

/// The places of a pod's cells, which are those of `kubectl get pods -o wide` in every release.
enum Cell : size_t { NameCell = 0, StatusCell = 2, NodeCell = 6 };

/// A real cluster has far fewer namespaces that make pods of one name at one moment.
constexpr size_t mostNamesakes = 1000;

std::string withoutNamespace(std::string_view name)
{
    return std::string(name.substr(name.find('/') + 1));
}

SeenPod podOfRow(const kube::Json& row, PodRows::Change change, const QString& schedulerName)
{
    constexpr size_t longestName = 253;
    const auto cell = [&](Cell place) { return row["cells"].at(place).view().substr(0, longestName); };
    const auto status = cell(StatusCell);
    const bool hasNode = !cell(NodeCell).empty() && cell(NodeCell) != "<none>";
    SeenPod pod{.schedulerName = schedulerName,
                .hasNode = hasNode,
                .hasBegun = status != "Pending" && status != "SchedulingGated",
                .name = std::string(cell(NameCell)),
                .node = std::string(hasNode ? cell(NodeCell) : "")};
    if (row["conditions"].ofType("Completed").exists()) {
        pod.state = SeenPod::State::Over;
        pod.end = isExitOfARun(status) ? SeenPod::End::Ran : SeenPod::End::Failed;
    } else if (status == "Terminating" || status == "Unknown") {
        pod.state = SeenPod::State::Over;
    } else if (status == "SchedulingGated") {
        pod.state = SeenPod::State::Gated;
    } else if (!hasNode && change == PodRows::Change::Updated) {
        // As a rule, only the scheduler writes to a pod that has no node, and only to say that it found none.
        pod.state = SeenPod::State::Unschedulable;
        pod.reasons = {QStringLiteral("(not seen over this link)")};
    }
    return pod;
}

} // namespace

void PodRows::expect(const PodKey& key, std::string_view name, std::string_view node)
{
    auto& all = m_pods[withoutNamespace(name)];
    if (all.size() < mostNamesakes && std::ranges::count(all, key, &Known::key) == 0)
        all.push_back({key, key, std::string(name), std::string(node)});
}

std::optional<SeenPod> PodRows::read(Change change, const kube::Json& table, const QString& schedulerName)
{
    auto pod = podOfRow(table["rows"].at(0), change, schedulerName);
    const bool isOver = pod.state == SeenPod::State::Over;
    const auto place = m_pods.try_emplace(pod.name).first;
    auto& all = place->second;
    if (change == Change::Added && all.size() < mostNamesakes)
        all.push_back({PodKey("row " + std::to_string(++m_keysMade)), {}, pod.name, pod.node});
    // A node, once given, stays. A pod that is still `Pending` on one has just been bound.
    const bool isBind = change == Change::Updated && pod.hasNode && !pod.hasBegun;
    const auto misfit = [&](const Known& each) {
        return std::tuple(!each.node.empty() && each.node != pod.node, isOver && each.node != pod.node,
                          each.isOver != (isOver && change == Change::Deleted), each.node.empty() != isBind);
    };
    const auto known = change == Change::Added ? all.end() - 1 : std::ranges::min_element(all, {}, misfit);
    const bool isKnown = known != all.end() && !std::get<0>(misfit(*known));
    m_namesakes.clear();
    if (all.size() > 1 && !std::ranges::all_of(all, &Known::isConfused)) {
        for (auto& each : all) {
            each.isConfused = true;
            m_namesakes.push_back(each.key);
        }
    }
    if (isKnown) {
        pod.uid = known->key;
        pod.name = known->name;
        known->node = pod.node;
        known->isOver = isOver;
    }
    if (isKnown && change == Change::Deleted)
        all.erase(known);
    if (all.empty())
        m_pods.erase(place);
    return isKnown ? std::optional(std::move(pod)) : std::nullopt;
}

void PodRows::recognize(Change change, SeenPod& pod)
{
    const auto place = m_pods.find(withoutNamespace(pod.name));
    if (change == Change::Added || place == m_pods.end())
        return;
    auto& all = place->second;
    auto known = std::ranges::find(all, pod.uid, &Known::uid);
    if (known == all.end())
        known = std::ranges::find_if(
            all, [&](const Known& each) { return each.uid.isEmpty() && (each.node.empty() || each.node == pod.node); });
    if (known == all.end())
        return;
    known->uid = std::exchange(pod.uid, known->key);
    known->name = pod.name;
    known->node = pod.node;
    if (change == Change::Deleted)
        forget(pod);
}

void PodRows::forget(const SeenPod& pod)
{
    const auto place = m_pods.find(withoutNamespace(pod.name));
    if (place == m_pods.end())
        return;
    std::erase_if(place->second, [&](const Known& each) { return each.key == pod.uid; });
    if (place->second.empty())
        m_pods.erase(place);
}

void PodRows::keepOnly(const PodList& listed)
{
    std::unordered_set<PodKey, PodKey::Hash> keys;
    for (const auto& pod : listed)
        keys.insert(pod.uid);
    for (auto& [name, all] : m_pods)
        std::erase_if(all, [&](const Known& each) { return !keys.contains(each.key); });
    std::erase_if(m_pods, [](const auto& each) { return each.second.empty(); });
}

} // namespace leaseline::collect
