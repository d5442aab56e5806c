#include "model/collect/common/context.h"

namespace leaseline::collect {

namespace {

GapCause causeOf(kube::Fault fault)
{
    switch (fault) {
    case kube::Fault::Timeout: return GapCause::Timeout;
    case kube::Fault::Denied: return GapCause::Denied;
    case kube::Fault::HttpError: return GapCause::HttpError;
    case kube::Fault::Malformed: return GapCause::Malformed;
    case kube::Fault::Unreachable: break;
    }
    return GapCause::Unreachable;
}

} // namespace

void Context::fail(const Target& target, const kube::Failure& failure, Instant since) const
{
    observe(failureOf(target, failure, since));
}

SourceFailed failureOf(const Target& target, const kube::Failure& failure, Instant since)
{
    return {target, causeOf(failure.fault), failure.detail,   failure.nextStep,
            since,  failure.status,         failure.upstream, failure.failedChecks};
}

} // namespace leaseline::collect
