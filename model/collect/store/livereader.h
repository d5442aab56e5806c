#pragma once

#include "model/collect/common/context.h"
#include "model/collect/common/pacer.h"
#include "model/collect/store/scrapes/reader.h"

namespace leaseline::collect {

/// Reads one component's scrapes from Prometheus during a live run, and gives each the time at which Prometheus made
/// it. It has a connection and a pace of its own, so that no component waits for another.
///
/// If the store lacks a component that may be hidden, that is left to Leaseline's own routes. The store is still asked
/// now and then, and takes over if it gets the component before those routes have given a scrape.
class LiveReader {
public:
    /// Starts or stops Leaseline's own routes to the component.
    using UseOwnRoutes = std::function<void(const catalog::Component&, bool)>;

    /// `first` is the run's first reader, or null if this is the one. Only that one reports whether the store works.
    LiveReader(const Context& context, const catalog::Component& component, LiveReader* first,
               UseOwnRoutes useOwnRoutes);

    /// Takes what Leaseline's own routes report of the component. A failure may be amended with why the store is no
    /// help either.
    void noteOwnRoute(Fact& fact);

private:
    enum class State { Undecided, FromStore, TryingOwnRoutes, FromOwnRoutes };

    void attempt();
    void askTime();
    void read();
    void take(prometheus::Reader::Batch batch, Instant until);
    void rest();
    void fail(kube::Failure failure);
    void fallBack();
    WallTime& origin() { return m_first != nullptr ? m_first->m_origin : m_origin; }

    const Context& m_context;
    const catalog::Component& m_component;
    LiveReader* m_first;
    UseOwnRoutes m_useOwnRoutes;
    prometheus::Store m_store;
    prometheus::Reader m_reader;
    Pacer m_pacer;
    State m_state;
    /// The time on the store's clock at the start of the run. All readers use the first one's.
    WallTime m_origin;
    /// When we last asked the store for its time.
    std::optional<Instant> m_timedAt;
    std::optional<Instant> m_readUntil;
    int m_failuresInARow = 0;
    /// Why the store has nothing of the component, if it could be read.
    std::optional<SourceFailed> m_lack;
};

} // namespace leaseline::collect
