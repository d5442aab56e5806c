#include "model/report/formats/etcdjson.h"

#include "model/report/formats/figureobject.h"

#include <QJsonArray>

namespace leaseline::report {

using namespace analysis;

void addEtcd(ProvedJson& proved, const Summary& summary, const Timeline& timeline)
{
    const auto& etcd = summary.etcd;
    const bool hasFigure = std::ranges::any_of(
        summary.figures, [](const auto& each) { return each.first.startsWith(u"etcd.") && each.second.value; });
    if (etcd.view == EtcdView::None && !hasFigure) {
        proved.json["etcd"] = QJsonValue();
        return;
    }
    const auto hostOrNull = [](const QString& host) { return host.isEmpty() ? QJsonValue() : host; };
    QJsonArray changes;
    for (const auto& change : etcd.changes)
        changes.append(QJsonObject{{"at", momentToJson(timeline, change.span.to)},
                                   {"from", hostOrNull(change.from)},
                                   {"to", hostOrNull(change.to)},
                                   {"uncertaintySeconds", secondsToJson(change.span.length())}});

    auto json = proved.json.value("etcd").toObject();
    json["view"] = nameOf(etcd.view == EtcdView::Members ? Source::Etcd : Source::ApiServer);
    json["leader"] = etcd.lastTerm ? hostOrNull(etcd.lastTerm->leader) : QJsonValue();
    json["leaderChanges"] = etcd.changesProof.certainty == Certainty::Unknown ? QJsonValue() : changes;
    if (!etcd.changesProof.isExact())
        proved.proofs["etcd.leaderChanges"] = etcd.changesProof;
    if (etcd.changesProof.certainty == Certainty::LowerBound)
        json["lowerBounds"] = json.value("lowerBounds").toArray() << "leaderChanges";
    proved.json["etcd"] = json;
}

} // namespace leaseline::report
