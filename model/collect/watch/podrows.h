#pragma once

#include "model/collect/watch/seenpod.h"
#include "model/kube/watch/listwatch.h"

#include <unordered_map>

namespace leaseline::collect {

/// Reads pods from table rows, which have a name, a status and a node, but no uid and no namespace. It gives each pod a
/// key that stands in for the uid, and that stays the same when the watch changes between rows and whole objects.
class PodRows {
public:
    using Change = kube::WatchListener::Change;

    /// A pod that was seen whole, and of which rows may follow. `name` is `NAMESPACE/NAME`.
    void expect(const PodKey& key, std::string_view name, std::string_view node);
    /// Nothing if the row is of a pod that is not known, and not new.
    std::optional<SeenPod> read(Change change, const kube::Json& table, const QString& schedulerName);
    /// If the last row is the first that may be of any of several pods, because they have one name, their keys.
    const std::vector<PodKey>& namesakes() const { return m_namesakes; }

    bool isEmpty() const { return m_pods.empty(); }
    /// Gives a whole object the key that its rows had.
    void recognize(Change change, SeenPod& pod);
    void forget(const SeenPod& pod);
    /// Forgets the pods that a list lacks.
    void keepOnly(const PodList& listed);

private:
    struct Known {
        PodKey key;
        /// Empty while we have only seen rows of it.
        PodKey uid;
        std::string name;
        std::string node;
        bool isOver = false;
        bool isConfused = false;
    };
    /// Oldest first.
    using Namesakes = std::vector<Known>;

    /// By the name without its namespace.
    std::unordered_map<std::string, Namesakes> m_pods;
    std::vector<PodKey> m_namesakes;
    qint64 m_keysMade = 0;
};

} // namespace leaseline::collect
