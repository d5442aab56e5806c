#pragma once

#include "model/timeline/timeline.h"

/// The words for a timeline's parts, shared by the window, pictures and the terminal.
namespace leaseline::report {

QString capitalised(QString text);
/// `scheduler`, `controller-manager`, `cluster-autoscaler`; the namespace only where it is not kube-system.
QString shortLeaseName(const QString& lease);
/// Its Lease's short name and a colon, or nothing for the scheduler's.
QString leasePrefixOf(const LeadershipChange& change);

/// `cp-1`, `Pod watch`, `API server`.
QString titleOf(const Target& target);

/// A word or two for a hatched stretch: `unreachable`, `503`, `empty scrape`.
QString labelOf(const Gap& gap);

/// The same for a lull in that family: `idle`, `no binds`.
QString labelOf(const Lull& lull, MetricId id);
/// What went wrong, and what to do about it. The second may be empty.
QString detailOf(const Gap& gap);
QString nextStepOf(const Gap& gap);
/// `cp-1 unreachable for 20 s`. An open gap runs to the timeline's end.
QString headlineOf(const Gap& gap, const Timeline& timeline);
/// The gap's detail, and whether the leader was alive behind it.
QString explanationOf(const Gap& gap, const Timeline& timeline);

/// `Scheduler: cp-1 → cp-3`.
QString headlineOf(const LeadershipChange& change);
/// `cp-1 → cp-3`, or `restarted on cp-1`, with those labels for the hosts. `from` may be empty.
QString describeHandover(const LeadershipChange& change, const QString& from, const QString& to);
/// `lease expired · 17.3 s without a leader`.
QString explanationOf(const LeadershipChange& change);

/// `14 ms`, `more than 20 ms`.
QString formatQuantile(const metrics::Quantile& quantile);

/// `14:04:01`, in the clock's zone. In a run of a day or more, `02 Jan 14:04:01`.
QString formatMoment(const Timeline& timeline, Instant time);
/// With tenths of a second.
QString formatFineMoment(const Timeline& timeline, Instant time);
/// `2030-01-01 14:02:00 to 14:07:00 UTC (5 min)`.
QString describeRange(const Timeline& timeline, Span range);

/// `Control plane of perf-lab`.
QString titleOf(const Timeline& timeline);
/// The cluster's version, and the range.
QString describeRun(const Timeline& timeline, Span range);
/// For a reader who has never seen Leaseline.
QString meaningOf(GapCause cause);

/// What the pod watch does without while it can't keep up.
QString whatIsShed();
/// The same as a sentence, with the time that those stretches have in the range. Empty if there are none.
QString describeShed(const std::vector<Span>& shed, Span range);

} // namespace leaseline::report
