#include "model/collect/scrape/readinessprobe.h"

namespace leaseline::collect {

namespace {

Readiness readinessAfter(const kube::Failure& failure)
{
    if (failure.upstream || failure.untrusted || failure.fault == kube::Fault::Denied)
        return Readiness::Unseen;
    return failure.status == 0 ? Readiness::Silent : failure.status >= 500 ? Readiness::NotReady : Readiness::Unseen;
}

} // namespace

ReadinessProbe::ReadinessProbe(const Context& context, const catalog::Component& component,
                               const ReplicaAddress& address)
    : m_context(context)
    , m_target{component.source, address.route.name}
    , m_forward(context.credentials, address.pod, disclosureTo(component, address.route))
    , m_pacer(
          context.clock, context.settings.interval,
          [this, path = component.readinessPath] {
              m_forward.fetch({path, m_context.settings.answerTime(), "*/*"},
                              [this](const auto& response) { answered(response); });
          },
          [this] { m_forward.reset(); })
{
    m_pacer.hurry();
}

void ReadinessProbe::answered(const Result<kube::Response, kube::Failure>& response)
{
    if (response) {
        m_hasAnswered = true;
        m_context.observe(ReplicaProbed{m_target, response->sent, Readiness::Ready});
        m_pacer.succeeded();
        return;
    }
    const auto& failure = response.error();
    const auto readiness = readinessAfter(failure);
    m_context.observe(ReplicaProbed{m_target, m_pacer.started(), readiness, failure.failedChecks});
    if (readiness == Readiness::NotReady || (readiness == Readiness::Silent && m_hasAnswered))
        m_pacer.succeeded();
    else if (!m_hasAnswered && (failure.fault == kube::Fault::Denied || failure.untrusted))
        m_pacer.rest(restAfterRefusal);
    else
        m_pacer.failed(failure.retryAfter);
}

} // namespace leaseline::collect
