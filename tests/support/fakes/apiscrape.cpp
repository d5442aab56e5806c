#include "tests/support/fakes/apiscrape.h"

#include <QByteArrayList>

namespace leaseline::test {

QByteArray ApiScrape::text() const
{
    QList<std::pair<QByteArray, QByteArray>> resources{{"", "pods"}};
    for (int number = firstNumber; number < firstNumber + customResources; ++number)
        resources.emplace_back("example" + QByteArray::number(number) + ".k8s.io", "widgets");
    resources.emplace_back("storage.k8s.io", "csinodes");
    QByteArrayList labelSets;
    for (const auto& [group, resource] : resources) {
        for (const QByteArray verb : {"GET", "LIST", "POST"})
            labelSets << "component=\"apiserver\",group=\"" + group + "\",resource=\"" + resource + "\",scope=\""
                             + (verb == "LIST" ? "cluster" : "resource") + "\",subresource=\"\",verb=\"" + verb
                             + "\",version=\"v1\"";
    }

    const auto count = QByteArray::number(calls);
    const auto bounds = QByteArray("0.05 0.1 0.2 0.4 0.6 0.8 1 1.25 1.5 2 3 4 5 6 8 10 15 20 30 45 60 +Inf").split(' ');
    QByteArray body;
    for (const QByteArray name : {"apiserver_request_body_size_bytes", "apiserver_request_duration_seconds",
                                  "apiserver_request_sli_duration_seconds", "apiserver_request_slo_duration_seconds"}) {
        body += "# TYPE " + name + " histogram\n";
        for (const auto& labels : std::as_const(labelSets)) {
            for (const auto& bound : bounds)
                body += name + "_bucket{" + labels + ",le=\"" + bound + "\"} "
                        + (bound == "0.05" ? QByteArray("0") : count) + '\n';
            body += name + "_sum{" + labels + "} " + QByteArray::number(0.1 * calls) + '\n';
            body += name + "_count{" + labels + "} " + count + '\n';
        }
    }
    body += "# TYPE apiserver_request_total counter\n";
    for (const auto& labels : std::as_const(labelSets))
        body += "apiserver_request_total{code=\"200\"," + labels + "} " + count + '\n';
    for (qsizetype number = 0, end = body.size() + unwantedBytes; body.size() < end; ++number)
        body += "apiserver_watch_events_sizes_bucket{" + labelSets.front() + ",le=\"" + QByteArray::number(number)
                + "\"} 0\n";
    return body + "process_cpu_seconds_total 1\nprocess_start_time_seconds 1.7e9\n";
}

} // namespace leaseline::test
