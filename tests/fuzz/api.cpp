// What servers send: HTTP, lists, watch lines, gzip, quantities, times, and Prometheus's answers.

#include "model/collect/scrape/componentpods.h"
#include "model/collect/store/client/answer.h"
#include "model/kube/http/httpreader.h"
#include "model/kube/quantity.h"

using namespace leaseline;

namespace {

/// The items and the envelope, or nothing after an error.
QByteArrayList split(QByteArrayView bytes, qsizetype cut)
{
    kube::ListSplitter splitter;
    QByteArrayList pieces;
    const auto keep = [&](QByteArrayView item) {
        pieces << item.toByteArray();
        return std::nullopt;
    };
    if (splitter.feed(bytes.first(cut), keep) || splitter.feed(bytes.sliced(cut), keep))
        return {};
    return pieces << splitter.envelope();
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size)
{
    const QByteArrayView bytes(data, qsizetype(size));
    if (split(bytes, 0) != split(bytes, bytes.size() / 2))
        std::abort();
    kube::ListReader reader(
        [](const kube::Json& item) { collect::componentPodOf(item, catalog::component(Source::Scheduler)); });
    if (!reader.feed(bytes))
        static_cast<void>(reader.finish());
    kube::LineSplitter().feed(bytes, [](QByteArrayView line) {
        kube::parseQuantity({line.data(), size_t(line.size())});
        parseRfc3339(QString::fromUtf8(line));
        parseDuration(QString::fromUtf8(line));
        return std::nullopt;
    });
    kube::HttpReader().feed(bytes, {[] {}, [](QByteArrayView) { return true; }});
    kube::Gunzip().feed(bytes, [](QByteArrayView) { return false; });
    kube::failureFromStatus(500, bytes.toByteArray());
    kube::JsonParser parser;
    static_cast<void>(prometheus::parseAnswer(parser, bytes));
    return 0;
}
