#include "model/observation/observation.h"

#include "model/base/overloaded.h"

namespace leaseline {

std::optional<Target> targetOf(const Fact& fact)
{
    using Found = std::optional<Target>;
    return std::visit(Overloaded{
                          [](const SourceFailed& failed) -> Found { return failed.target; },
                          [](const SourceAlive& alive) -> Found { return alive.target; },
                          [](const ApiProbed&) -> Found { return Target::only(Source::ApiServer); },
                          [](const LeasesSeen& seen) -> Found {
                              return Target{Source::Leases, seen.watch};
                          },
                          [](const Scraped& scraped) -> Found { return scraped.target; },
                          [](const PodsCounted&) -> Found { return Target::only(Source::Pods); },
                          [](const NodesSeen&) -> Found { return Target::only(Source::Nodes); },
                          [](const UsageSampled&) -> Found { return Target::only(Source::MetricsServer); },
                          [](const AutoscalersSeen&) -> Found { return Target::only(Source::Autoscalers); },
                          [](const auto&) -> Found { return std::nullopt; },
                      },
                      fact);
}

} // namespace leaseline
