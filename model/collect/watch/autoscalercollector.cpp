#include "model/collect/watch/autoscalercollector.h"

namespace leaseline::collect {

namespace {

QString nameOfAutoscaler(const kube::Json& object)
{
    return object["metadata"]["namespace"].text() + '/' + object["metadata"]["name"].text();
}

/// autoscaling/v1 is the one version that every release serves. It has the conditions as JSON in an annotation.
std::optional<InactiveAutoscaler> asInactive(const kube::Json& object)
{
    const auto conditions = object["metadata"]["annotations"]["autoscaling.alpha.kubernetes.io/conditions"].view();
    kube::JsonParser parser;
    const auto parsed = parser.parse("{\"conditions\":" + QByteArrayView(conditions).toByteArray() + '}');
    const auto active = parsed ? (*parsed)["conditions"].ofType("ScalingActive") : kube::Json();
    if (active["status"].view() != "False")
        return std::nullopt;
    return InactiveAutoscaler{nameOfAutoscaler(object), active["reason"].text(), active["message"].text()};
}

} // namespace

AutoscalerCollector::AutoscalerCollector(const Context& context)
    : WatchCollector(context, Target::only(Source::Autoscalers),
                     {.path = "/apis/autoscaling/v1/horizontalpodautoscalers",
                      .fromCache = true,
                      .rights = kube::grantAdvice("list and watch", "horizontalpodautoscalers.autoscaling")})
{
}

void AutoscalerCollector::listed(const kube::Json& object)
{
    if (const auto inactive = asInactive(object))
        m_inactive[inactive->name] = *inactive;
}

void AutoscalerCollector::listEnded()
{
    AutoscalersSeen seen{.complete = true};
    for (const auto& [name, inactive] : m_inactive)
        seen.inactive.push_back(inactive);
    context().observe(std::move(seen));
}

void AutoscalerCollector::changed(Change change, const kube::Json& object, bool /*replayed*/)
{
    const auto name = nameOfAutoscaler(object);
    const auto inactive = change == Change::Deleted ? std::nullopt : asInactive(object);
    if (!inactive) {
        if (m_inactive.erase(name) > 0)
            context().observe(AutoscalersSeen{.cleared = {name}});
        return;
    }
    if (std::exchange(m_inactive[name], *inactive) != *inactive)
        context().observe(AutoscalersSeen{.inactive = {*inactive}});
}

void AutoscalerCollector::failed(const kube::Failure& failure, Instant since)
{
    if (failure.status == 404)
        context().observe(
            SourceFailed{target(), GapCause::NotExposed, "this cluster has no autoscaling API", {}, since, 404});
    else
        WatchCollector::failed(failure, since);
}

} // namespace leaseline::collect
