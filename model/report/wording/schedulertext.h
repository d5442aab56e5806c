#pragma once

#include "model/analysis/figures/schedulers/identity.h"

namespace leaseline::report {

/// The Lease of a scheduler beside the default one, with the evidence for it, or why none is named.
QString describeLease(const analysis::SchedulerIdentity& scheduler);
/// Why we have no metrics of that scheduler at all. Empty if we have some.
QString whyUnseen(const analysis::SchedulerIdentity& scheduler, const Timeline& timeline);

} // namespace leaseline::report
