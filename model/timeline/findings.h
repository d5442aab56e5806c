#pragma once

#include "model/base/times.h"
#include "model/timeline/evidence.h"

#include <QStringList>

namespace leaseline {

/// A problem that the analysis has diagnosed. `report::textOf` gives its title, message and next step.
struct Finding {
    /// The id of its row in `analysis::finders`.
    QString id;
    /// What it is about, such as a host, a Lease or a metric.
    QString target;
    Span span;
    /// From the last time that it was seen.
    Evidence evidence;
    /// The nodes or autoscalers that it last covered.
    QStringList subjects;
    /// When it was first reported, which may be well after its span began.
    Instant raised;
};

} // namespace leaseline
