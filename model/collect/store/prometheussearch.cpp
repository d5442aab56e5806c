#include "model/collect/store/prometheussearch.h"

#include "model/collect/store/client/advice.h"
#include "model/kube/json.h"

#include <QRegularExpression>

namespace leaseline::collect {

namespace {

constexpr qsizetype mostCandidates = 3;
constexpr Duration candidateAnswerTime = 2s;

/// How the usual charts and operators name a store's service.
struct KnownService {
    /// Matches the service's name, or its label `app`.
    const char* pattern;
    const char* pathPrefix = "";
};

/// The likeliest first. The operator's own service is headless, and a last resort.
constexpr auto knownServices = std::to_array<KnownService>({
    {"kube-prom.*-prometheus$"},
    {"^prometheus-k8s$"},
    {"^vmsingle-|victoria-metrics-single-server$"},
    {"^vmselect-|-vmselect$", "/select/0/prometheus"},
    {"thanos-quer(y|ier)$"},
    {"prometheus-server$"},
    {"^prometheus-operated$"},
});

QString locationOfService(const kube::Json& service, const KnownService& known)
{
    const auto ports = service["spec"]["ports"].items();
    const auto web = std::ranges::find_if(ports, [](const kube::Json& port) {
        return port["name"].view() == "http-web" || port["name"].view() == "web" || port["name"].view() == "http";
    });
    return service["metadata"]["namespace"].text() + '/' + service["metadata"]["name"].text() + ':'
           + QString::number((web != ports.end() ? *web : ports.front())["port"].integer().value_or(9090))
           + known.pathPrefix;
}

QStringList storesAmong(const kube::Json& services)
{
    QStringList locations;
    for (const auto& known : knownServices) {
        const QRegularExpression pattern(known.pattern);
        for (const auto& service : services["items"].items()) {
            const bool isKnown = service["metadata"]["name"].text().contains(pattern)
                                 || service["metadata"]["labels"]["app"].text().contains(pattern);
            if (isKnown && !service["spec"]["ports"].items().empty())
                locations << locationOfService(service, known);
        }
    }
    locations.removeDuplicates();
    return locations;
}

} // namespace

PrometheusSearch::PrometheusSearch(const Context& context)
    : m_context(context)
    , m_channel(context.credentials)
{
    list("/api/v1/services", false);
}

void PrometheusSearch::list(const QString& path, bool isLastTry)
{
    m_channel.fetch({path + "?resourceVersion=0"}, [this, isLastTry](const auto& response) {
        if (!response && response.error().status == 403 && !isLastTry) {
            list("/api/v1/namespaces/monitoring/services", true);
            return;
        }
        kube::JsonParser parser;
        const auto services = response ? parser.parse(response->body) : Error();
        const auto locations = services ? storesAmong(*services) : QStringList();
        m_candidates = locations.mid(0, mostCandidates);
        const bool isOpenShift = std::ranges::any_of(locations, [](const QString& location) {
            return location.section('/', 0, 0) == prometheus::openShiftNamespace;
        });
        isOpenShift ? findOpenShiftsRoute() : tryNextCandidate();
    });
}

void PrometheusSearch::findOpenShiftsRoute()
{
    const auto path =
        QString("/apis/route.openshift.io/v1/namespaces/%1/routes/thanos-querier").arg(prometheus::openShiftNamespace);
    m_channel.fetch({path}, [this](const auto& response) {
        kube::JsonParser parser;
        const auto route = response ? parser.parse(response->body) : Error();
        const auto host = route ? (*route)["spec"]["host"].text() : QString();
        // The user pastes the advice into a shell, so only a plain host name may go into it.
        static const QRegularExpression hostName("^[a-z0-9.-]+\\z");
        endWithoutService("OpenShift's store wants a token, which the service proxy does not pass on",
                          prometheus::openShiftAdvice(host.contains(hostName) ? host : QString()));
    });
}

void PrometheusSearch::tryNextCandidate()
{
    if (m_candidates.isEmpty()) {
        m_firstFailure ? endWithoutService(m_firstFailure->detail, m_firstFailure->nextStep)
                       : m_context.observe(PrometheusSought{});
        return;
    }
    const auto location = m_candidates.takeFirst();
    const auto address = prometheus::Address::from({location});
    if (!address || !address->isService()) {
        tryNextCandidate();
        return;
    }
    m_stores.push_back(
        std::make_unique<prometheus::Store>(*address, m_context.clock, &m_context.credentials, candidateAnswerTime));
    m_stores.back()->query("time()", {}, [this, location](const auto& answer) {
        // Without permission to use the service proxy, the candidate can't be tested. It is suggested anyway, and
        // `check` names the missing permission once the user chooses it.
        if (answer || (answer.error().status == 403 && answer.error().serverMessage.contains(u"services/proxy"))) {
            m_context.observe(PrometheusSought{location});
            return;
        }
        if (!m_firstFailure) {
            m_firstFailure = answer.error();
            m_firstFailure->detail.prepend("the cluster has the service " + location + ", which can't be read: ");
        }
        tryNextCandidate();
    });
}

void PrometheusSearch::endWithoutService(const QString& detail, const QString& nextStep)
{
    m_context.observe(
        SourceFailed{Target::only(Source::Prometheus), GapCause::NotExposed, detail, nextStep, m_context.clock.now()});
    m_context.observe(PrometheusSought{});
}

} // namespace leaseline::collect
