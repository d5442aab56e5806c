#pragma once

#include "model/analysis/figures/apiserver/apireadiness.h"
#include "model/report/wording/componenttext.h"
#include "model/report/wording/figuretext.h"

namespace leaseline::report {

/// The figures whose paths start with `etcd`. A figure that is unknown has no line, so there may be none.
FigureSection etcdSectionOf(const analysis::Summary& summary);
TextTable etcdChangesOf(const analysis::Summary& summary, const Timeline& timeline);

/// `etcd: cp-3 → cp-2`.
QString headlineOf(const EtcdLeadership::Change& change);
/// `elected within the 2 s before`.
QString explanationOf(const EtcdLeadership::Change& change);
/// `cp-2`, `leader out of sight` or `no leader`, with that label for the host.
QString labelOf(const EtcdLeadership::Term& term, const QString& host);

/// `3 of 3 ready`, or `cp-2 not ready: etcd`.
QString labelOf(const analysis::ApiReadiness& readiness);

} // namespace leaseline::report
