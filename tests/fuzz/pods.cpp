// The pod watch's events, as whole objects and as table rows, and the scheduler's reasons for finding no node.

#include "model/collect/watch/pendingreasons.h"
#include "model/collect/watch/podledger.h"
#include "model/collect/watch/podrows.h"
#include "model/collect/watch/startledger.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size)
{
    using namespace leaseline;
    using namespace leaseline::collect;
    using Change = PodRows::Change;
    kube::JsonParser parser;
    PodRows rows;
    PodLedger binds;
    StartLedger starts;
    starts.replace({}, {});
    Instant now;
    for (const auto& line : QByteArray(data, qsizetype(size)).split('\n')) {
        now += 100ms;
        if (reasonsIn(QString::fromUtf8(line)).contains(QString()))
            std::abort();
        const auto event = parser.parse(line);
        if (!event)
            continue;
        const auto type = (*event)["type"].view();
        const auto change = type == "ADDED" ? Change::Added : type == "DELETED" ? Change::Deleted : Change::Updated;
        const auto object = (*event)["object"];
        const bool isRow = object["rows"].exists();
        auto pod = isRow ? rows.read(change, object, "a") : SeenPod::of(object, true);
        if (!pod)
            continue;
        if (!isRow)
            rows.recognize(change, *pod);
        change == Change::Deleted ? starts.remove(*pod, now, false) : void(starts.update(*pod, now, false));
        change == Change::Deleted || pod->hasNode ? binds.remove(*pod, now, false) : binds.update(*pod, now, false);
        starts.confuse(rows.namesakes());
    }
    for (const auto& each : binds.cut(now).schedulers) {
        if (std::min({each.backlog.waiting, each.backlog.unschedulable, each.backlog.gated}) < 0)
            std::abort();
    }
    if (starts.cut(now).apartInFlight < 0)
        std::abort();
    return 0;
}
