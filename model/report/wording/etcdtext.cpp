#include "model/report/wording/etcdtext.h"

#include "model/base/text.h"
#include "model/report/wording/reasontext.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

using namespace analysis;

namespace {

QString describeEtcdHandover(const EtcdLeadership::Change& change)
{
    if (change.from == change.to && !change.to.isEmpty())
        return change.isRestart ? "restarted on " + change.to : change.to + " was elected again";
    if (change.from == change.to)
        return "an election among members that were not seen to lead";
    const auto name = [](const QString& host) { return host.isEmpty() ? "an unknown member" : host; };
    return name(change.from) + " → " + name(change.to);
}

QString describeEtcdLeader(const EtcdSummary& etcd)
{
    const auto& term = etcd.lastTerm;
    const QString leader = !term                    ? "unknown"
                           : !term->hasLeader       ? "none"
                           : term->leader.isEmpty() ? "out of sight"
                                                    : term->leader;
    const auto& proof = etcd.changesProof;
    const QString changes = !etcd.changes.empty() ? qualified(counted(std::ssize(etcd.changes), "change"), proof)
                            : proof.isExact()     ? "no change"
                                                  : "no change seen";
    return leader + " at the end; " + changes + (proof.isExact() ? QString() : " (" + textOf(proof.reason) + ')');
}

/// `count 9,100, p50 2 ms, p99 8 ms`, without the figures that have no value.
QString listFigures(const Summary& summary, const QString& group, const QStringList& keys)
{
    QStringList parts;
    QString caveat;
    for (const auto& key : keys) {
        const QString path = group + '.' + key;
        auto measure = summary.figure(path);
        if (!measure.value)
            continue;
        if (measure.proof.certainty == Certainty::Unknown) {
            caveat = ", in the part seen (" + textOf(measure.proof.reason) + ')';
            measure.proof = measure.isAboveTopBucket ? Proof::atLeast(Why::AboveTopBucket) : Proof();
        }
        parts << key + ' ' + formatMeasure(measure, findFigure(path)->unit);
    }
    return parts.join(", ") + caveat;
}

QString describeEtcdSize(const Summary& summary)
{
    const auto size = summary.figure("etcd.dbSizeBytes");
    const auto quota = summary.figure("etcd.quotaBytes");
    if (!size.value && !quota.value)
        return {};
    const QString text = formatMeasure(size, FigureUnit::Bytes) + " at the end";
    if (quota.value)
        return text + ", of a quota of " + formatMeasure(quota, FigureUnit::Bytes);
    return text
           + (summary.etcd.isQuotaOff                    ? ", with no quota"
              : summary.etcd.view == EtcdView::ApiServer ? ", by the API server; the quota is hidden"
                                                         : "");
}

} // namespace

FigureSection etcdSectionOf(const Summary& summary)
{
    const auto& etcd = summary.etcd;
    FigureSection section{etcd.view == EtcdView::ApiServer ? "etcd, as the API server sees it" : "etcd"};
    const auto add = [&](const QString& title, const QString& text, Source source) {
        if (!text.isEmpty())
            section.lines.push_back({title, text, source});
    };
    // The other lines say already that nothing went wrong, or what was not seen.
    const auto ifAny = [&](const QString& path, const QString& before = {}) {
        return summary.figure(path).value > 0 ? before + formatFigure(summary, path) : QString();
    };
    if (etcd.view == EtcdView::Members)
        add("etcd leader", describeEtcdLeader(etcd), Source::Etcd);
    add("etcd without a leader", ifAny("etcd.leaderlessSeconds"), Source::Etcd);
    add("etcd WAL fsync", listFigures(summary, "etcd.walFsync", {"count", "p50", "p99"}), Source::Etcd);
    add("etcd backend commit", listFigures(summary, "etcd.backendCommit", {"count", "p50", "p99"}), Source::Etcd);
    add("etcd size", describeEtcdSize(summary), summary.sourceOf(*findFigure("etcd.dbSizeBytes")));
    add("API server's requests to etcd",
        listFigures(summary, "etcd.apiServerRequests", {"count", "errors", "p50", "p99"}), Source::ApiServer);
    add("API server's check of etcd", ifAny("etcd.apiServerCheckFailedSeconds", "failed for "), Source::ApiServer);
    return section;
}

TextTable etcdChangesOf(const Summary& summary, const Timeline& timeline)
{
    TextTable table{"Changes of etcd's leader", {"Seen at", "Change", "When"}};
    for (const auto& change : summary.etcd.changes)
        table.rows.push_back(
            {formatMoment(timeline, change.span.to), describeEtcdHandover(change), explanationOf(change)});
    return table;
}

QString headlineOf(const EtcdLeadership::Change& change)
{
    return "etcd: " + describeEtcdHandover(change);
}

QString explanationOf(const EtcdLeadership::Change& change)
{
    return "elected within the " + formatDuration(change.span.length()) + " before";
}

QString labelOf(const EtcdLeadership::Term& term, const QString& host)
{
    return !term.hasLeader ? "no leader" : term.leader.isEmpty() ? "leader out of sight" : host;
}

QString labelOf(const ApiReadiness& readiness)
{
    const QString checks = readiness.failedChecks.isEmpty() ? QString() : ": " + listSome(readiness.failedChecks);
    if (readiness.isOfFrontDoor)
        return readiness.ready.isEmpty() ? "not ready" + checks : "ready";
    const auto all =
        readiness.ready.size() + readiness.notReady.size() + readiness.silent.size() + readiness.unseen.size();
    const auto who = [&](const QStringList& names) {
        return names.size() == all && all > 1 ? QString("all %1").arg(all) : listSome(names);
    };
    QStringList parts;
    if (!readiness.notReady.isEmpty())
        parts << who(readiness.notReady) + " not ready" + checks;
    if (!readiness.silent.isEmpty())
        parts << who(readiness.silent) + " silent";
    if (!readiness.ready.isEmpty())
        parts << QString("%1 of %2 ready").arg(readiness.ready.size()).arg(all);
    if (!readiness.unseen.isEmpty())
        parts << who(readiness.unseen) + " out of sight";
    return parts.join(" · ");
}

} // namespace leaseline::report
