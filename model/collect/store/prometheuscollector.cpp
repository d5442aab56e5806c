#include "model/collect/store/prometheuscollector.h"

namespace leaseline::collect {

PrometheusCollector::PrometheusCollector(const Context& context, const LiveReader::UseOwnRoutes& useOwnRoutes)
{
    LiveReader* first = nullptr;
    for (const auto source : context.settings.components()) {
        auto& reader =
            m_readers.try_emplace(source, context, catalog::component(source), first, useOwnRoutes).first->second;
        if (first == nullptr)
            first = &reader;
    }
}

void PrometheusCollector::noteOwnRoute(Fact& fact)
{
    const auto target = targetOf(fact);
    if (target && target->scrapedComponent() != nullptr && m_readers.contains(target->source))
        m_readers.at(target->source).noteOwnRoute(fact);
}

} // namespace leaseline::collect
