#include "model/collect/poll/usagecollector.h"

#include "model/kube/quantity.h"

#include <QSet>

namespace leaseline::collect {

namespace {

constexpr size_t busiestKept = 100;

} // namespace

UsageSampled condenseUsage(std::vector<NodeUsage> usage, const NodeTable* nodes)
{
    UsageSampled sample{.reporting = int(usage.size())};
    QSet<QString> reported;
    std::ranges::sort(usage, {}, &NodeUsage::name);
    for (const auto& node : usage) {
        reported.insert(node.name);
        sample.totalCpuCores += node.cpuCores;
        sample.totalMemoryBytes += node.memoryBytes;
        if (node.cpuCores == 0 && node.memoryBytes > 0)
            sample.zeroCpu << node.name;
        if (nodes != nullptr && nodes->value(node.name).controlPlane)
            sample.controlPlane.push_back(node);
    }
    if (nodes != nullptr) {
        auto& missing = sample.missing.emplace();
        for (const auto& node : *nodes) {
            if (node.ready && !reported.contains(node.name))
                missing << node.name;
        }
        missing.sort();
    }
    if (usage.empty())
        return sample;

    std::ranges::stable_sort(usage, std::greater(), &NodeUsage::cpuCores);
    for (const double shareAbove : {1.0, 0.5, 0.1, 0.0})
        sample.cpuSpread.push_back(usage[size_t(shareAbove * double(usage.size() - 1))].cpuCores);
    usage.resize(std::min(usage.size(), busiestKept));
    sample.busiest = std::move(usage);
    return sample;
}

UsageCollector::UsageCollector(const Context& context, const NodeCollector& nodes)
    : m_context(context)
    , m_nodes(nodes)
    , m_channel(context.credentials)
    , m_pacer(
          context.clock, context.settings.usageInterval, [this] { attempt(); }, [this] { m_channel.reset(); })
{
}

void UsageCollector::attempt()
{
    m_usage.clear();
    const auto reader = std::make_shared<kube::ListReader>([this](const kube::Json& item) {
        const auto cpu = kube::parseQuantity(item["usage"]["cpu"].view());
        const auto memory = kube::parseQuantity(item["usage"]["memory"].view());
        if (cpu && memory)
            m_usage.push_back({item["metadata"]["name"].text(), *cpu, *memory});
    });
    const auto bytesRead = std::make_shared<qsizetype>(0);
    const auto data = [reader, bytesRead](QByteArrayView bytes) -> std::optional<kube::Failure> {
        *bytesRead += bytes.size();
        if (*bytesRead > kube::limits::bodyBytes)
            return kube::bodyTooLarge();
        return reader->feed(bytes);
    };
    const auto finished = [this, reader, bytesRead](const std::optional<kube::Failure>& failure) {
        const auto page = reader->finish();
        answered(failure || page || *bytesRead == 0 ? failure : page.error());
    };
    const QString path = QString("/apis/metrics.k8s.io/%1/nodes").arg(m_triesStable ? "v1" : "v1beta1");
    m_channel.stream({path, kube::limits::answerTimeFor(m_context.settings.usageInterval)},
                     {.data = data, .finished = finished});
}

void UsageCollector::explainOutage(kube::Failure failure)
{
    const QString service = m_triesStable ? "v1.metrics.k8s.io" : "v1beta1.metrics.k8s.io";
    failure.nextStep = "See why with: kubectl describe apiservice " + service;
    m_channel.fetch({"/apis/apiregistration.k8s.io/v1/apiservices/" + service}, [this, failure](const auto& response) {
        kube::JsonParser parser;
        const auto parsed = parser.parse(response ? response->body : QByteArray());
        const auto available = parsed ? (*parsed)["status"]["conditions"].ofType("Available") : kube::Json();
        auto failed = failureOf(Target::only(Source::MetricsServer), failure, m_pacer.started());
        if (available["status"].view() == "False") {
            failed.reasons = {available["reason"].text()};
            failed.detail += " · " + failed.reasons.first();
        }
        m_context.observe(std::move(failed));
        m_pacer.failed(failure.retryAfter);
    });
}

void UsageCollector::answered(const std::optional<kube::Failure>& failure)
{
    const auto target = Target::only(Source::MetricsServer);
    const auto started = m_pacer.started();
    if (failure && failure->status == 404) {
        // The API has two identical versions, and a cluster may serve either.
        m_triesStable = !m_triesStable;
        if (m_triesStable) {
            attempt();
            return;
        }
        m_context.observe(SourceFailed{target, GapCause::NotExposed, "metrics-server is not installed",
                                       "Install it to see the CPU and memory of nodes.", started, 404});
    } else if (failure) {
        auto explained = *failure;
        if (failure->status == 403)
            explained.nextStep = kube::grantAdvice("list", "nodes.metrics.k8s.io");
        if (failure->fault == kube::Fault::Unreachable) {
            explained.detail.prepend("the API server, which passes the request on, can't be reached: ");
            explained.upstream = true;
        }
        if (failure->status == 503) {
            explainOutage(explained);
            return;
        }
        m_context.fail(target, explained, started);
    } else if (m_usage.empty()) {
        m_context.observe(SourceFailed{target, GapCause::Empty, "answered 200 with no nodes",
                                       "metrics-server can't scrape the kubelets. See its log.", started});
    } else {
        auto sample = condenseUsage(std::exchange(m_usage, {}), m_nodes.nodes());
        sample.started = started;
        m_context.observe(std::move(sample));
        m_pacer.succeeded();
        return;
    }
    m_pacer.failed(failure ? failure->retryAfter : 0s);
}

} // namespace leaseline::collect
