#pragma once

#include "model/collect/common/context.h"
#include "model/kube/watch/listwatch.h"

namespace leaseline::collect {

/// The base of a collector that lists and watches one kind of object. It reports the watch's failures and signs of life
/// under one target.
class WatchCollector : public kube::WatchListener {
public:
    void start() { m_watch.start(); }

protected:
    WatchCollector(const Context& context, Target target, kube::WatchSpec spec)
        : m_context(context)
        , m_target(std::move(target))
        , m_watch(context.credentials, context.watches, std::move(spec), *this)
    {
    }

    void alive(std::optional<Duration> lateness) override { m_context.observe(SourceAlive{m_target, lateness}); }
    void failed(const kube::Failure& failure, Instant since) override { m_context.fail(m_target, failure, since); }
    void fellBehind(const kube::Failure& failure, Instant since) override
    {
        m_context.observe(SourceFailed{m_target, GapCause::Lagging, failure.detail, failure.nextStep, since});
    }

    const Context& context() const { return m_context; }
    const Target& target() const { return m_target; }
    kube::ListWatch& watch() { return m_watch; }

private:
    const Context& m_context;
    Target m_target;
    kube::ListWatch m_watch;
};

} // namespace leaseline::collect
