#include "app/options.h"

#include "model/base/text.h"

#include <QRegularExpression>

namespace leaseline::app {

namespace {

Result<collect::SchedulerUrl> schedulerUrlFrom(const QString& text)
{
    static const QRegularExpression form("^(?:([^=/:]+)=)?(https?://.*)$");
    const auto parts = form.match(text);
    QUrl url(parts.captured(2), QUrl::StrictMode);
    if (!url.isValid() || url.host().isEmpty())
        return Error{"--scheduler-url must be [HOST=]URL, such as cp-1=https://10.0.0.1:10259."};
    if (!url.userInfo().isEmpty())
        return Error{"--scheduler-url takes no name or password. Credentials come from the kubeconfig."};
    if (url.path().isEmpty() || url.path() == "/")
        url.setPath("/metrics");
    return collect::SchedulerUrl{plainLine(parts.captured(1)), url};
}

std::optional<Error> addPrometheus(collect::Settings& settings, const QCommandLineParser& arguments)
{
    if (!arguments.isSet("prometheus")) {
        const auto stray = arguments.optionNames().filter("prometheus-");
        return stray.isEmpty() ? std::nullopt : std::optional(Error{"--" + stray.first() + " needs --prometheus."});
    }
    if (!settings.schedulerUrls.empty())
        return Error{"--prometheus beside --scheduler-url would count each attempt twice. Keep one."};
    const auto address = prometheus::Address::from(prometheusOptionsFrom(arguments));
    const auto delay = durationFrom(arguments, "prometheus-delay", 20s);
    if (!address || !delay)
        return address ? delay.error() : address.error();
    settings.prometheus = *address;
    settings.prometheusDelay = *delay;
    return std::nullopt;
}

} // namespace

QList<QCommandLineOption> kubeconfigOptions()
{
    return {{"kubeconfig", "The kubeconfig. Default: KUBECONFIG, else ~/.kube/config.", "FILE"},
            {"context", "The kubeconfig's context. Default: its current one.", "NAME"}};
}

QList<QCommandLineOption> prometheusOptions()
{
    return {
        {"prometheus", "Read the components' metrics from this store: a URL, or NAMESPACE/SERVICE:PORT.", "PLACE"},
        {"prometheus-selector", "Take only the series with these labels, such as 'cluster=\"perf\"'.", "LABELS"},
        {"prometheus-ca", "The CA of the store's certificate. Default: the system's.", "FILE"},
        {"prometheus-token-file", "Send the store this bearer token.", "FILE"},
        {"prometheus-user", "Sign in to the store with basic authentication.", "NAME"},
        {"prometheus-password-file", "That user's password.", "FILE"},
        {"prometheus-header", "Also send 'NAME: VALUE', such as a tenant's id. May be repeated.", "HEADER"},
    };
}

prometheus::Options prometheusOptionsFrom(const QCommandLineParser& arguments)
{
    return {arguments.value("prometheus"),
            arguments.value("prometheus-ca"),
            arguments.value("prometheus-token-file"),
            arguments.value("prometheus-user"),
            arguments.value("prometheus-password-file"),
            arguments.values("prometheus-header"),
            arguments.value("prometheus-selector")};
}

QStringList componentIds()
{
    QStringList ids;
    for (const auto& component : catalog::components())
        ids << component.id;
    return ids;
}

QCommandLineOption componentsOption()
{
    return {"components", "Whose metrics to record, of " + componentIds().join(", ") + ". Default: all.", "LIST",
            "all"};
}

Result<std::set<Source>> componentsLeftOutBy(const QCommandLineParser& arguments)
{
    static const QRegularExpression separator("[,\\s]+");
    const auto names = arguments.values("components").join(',').toLower().split(separator, Qt::SkipEmptyParts);
    const auto ids = componentIds();
    const auto unknown =
        std::ranges::find_if(names, [&](const QString& name) { return name != u"all" && !ids.contains(name); });
    if (names.isEmpty() || unknown != names.end())
        return Error{
            (names.isEmpty() ? "--components is empty" : "--components has no \"" + plainLine(*unknown, 60) + '"')
            + ". Give all, or some of " + ids.join(',') + '.'};
    std::set<Source> leftOut;
    for (const auto& component : catalog::components()) {
        if (!names.contains(u"all") && !names.contains(component.id))
            leftOut.insert(component.source);
    }
    return leftOut;
}

QCommandLineOption metricOption()
{
    return {"metric", "Also record and chart this metric. May be repeated.", "COMPONENT:NAME"};
}

Result<std::vector<MetricRequest>> metricRequestsFrom(const QCommandLineParser& arguments,
                                                      const std::set<Source>& leftOut)
{
    std::vector<MetricRequest> requests;
    for (const auto& text : arguments.values("metric")) {
        const auto request = MetricRequest::from(text);
        if (!request)
            return request.error().prefixed("--metric \"" + plainLine(text, 100) + "\": ");
        if (leftOut.contains(request->source))
            return Error{QString("--metric %1 needs %2 in --components. Add it, or drop the flag.")
                             .arg(request->id(), nameOf(request->source))};
        if (std::ranges::count(requests, *request) == 0)
            requests.push_back(*request);
    }
    if (std::ssize(requests) > MetricRequest::mostRequests)
        return Error{QString("--metric is given %1 times, and the limit is %2. Leave some out.")
                         .arg(requests.size())
                         .arg(MetricRequest::mostRequests)};
    return requests;
}

QList<QCommandLineOption> connectionOptions()
{
    const QList<QCommandLineOption> collecting{
        {"interval", "How often to scrape the leader and probe the API server. Default: 1s.", "TIME", "1s"},
        {"usage-interval", "How often to ask metrics-server. Default: 15s.", "TIME", "15s"},
        {"lease", "Also follow this Lease. May be repeated.", "NAMESPACE/NAME"},
        {"scheduler-url", "Scrape this address, and look for no other route. May be repeated.", "[HOST=]URL"},
        {"insecure-scheduler-tls", "Send credentials to a --scheduler-url whose certificate does not verify."},
        {"trust-scheduler-pods", "Send a token also to a scheduler pod that is no mirror pod on a control-plane node."},
        {"trust-controller-manager-pods", "The same for the controller-manager's pods."},
        {"no-pod-watch", "Do not watch pods. Backlog and throughput then come from the leader's metrics."},
        {"no-pod-startup", "Watch pods only until they have a node, which is lighter and gives no start-up times."},
        {"no-pod-names", "Record no name of a workload's pod, not even of the slowest."},
        {"pod-selector", "Watch only the pods with these labels.", "LABELS"},
        componentsOption(),
        metricOption(),
        {"api-interval", "How often to scrape each API server, at most. Default: 10s.", "TIME", "10s"},
        {"api-metrics", "Insist on the API server's metrics: if they are out of reach, that is a gap."},
    };
    const QCommandLineOption delay("prometheus-delay", "How long a sample may take to show in the store. Default: 1s.",
                                   "TIME", "1s");
    return kubeconfigOptions() + collecting + prometheusOptions() << delay;
}

Result<Duration> durationFrom(const QCommandLineParser& arguments, const QString& option, Duration most)
{
    const auto duration = parseDuration(arguments.value(option));
    if (!duration || *duration < 100ms || *duration > most)
        return Error{QString("--%1 must be a time with a unit, such as 2s or 10m, from 100 ms to %2.")
                         .arg(option, formatDuration(most))};
    return *duration;
}

Result<collect::Settings> settingsFrom(const QCommandLineParser& arguments)
{
    const auto interval = durationFrom(arguments, "interval", 1h);
    if (!interval)
        return interval.error();
    const auto usageInterval = durationFrom(arguments, "usage-interval", 1h);
    if (!usageInterval)
        return usageInterval.error();
    const auto apiInterval = durationFrom(arguments, "api-interval", 1h);
    const auto leftOut = componentsLeftOutBy(arguments);
    if (!apiInterval || !leftOut)
        return apiInterval ? leftOut.error() : apiInterval.error();
    collect::Settings settings{.interval = *interval,
                               .usageInterval = *usageInterval,
                               .leases = arguments.values("lease"),
                               .insecureSchedulerTls = arguments.isSet("insecure-scheduler-tls"),
                               .podWatch = !arguments.isSet("no-pod-watch"),
                               .podStartup = !arguments.isSet("no-pod-startup"),
                               .podNames = !arguments.isSet("no-pod-names"),
                               .podSelector = arguments.value("pod-selector"),
                               .leftOut = *leftOut,
                               .apiMetrics = arguments.isSet("api-metrics"),
                               .apiInterval = *apiInterval};
    for (const auto& component : catalog::components()) {
        if (*component.trustFlag != '\0' && arguments.isSet(component.trustFlag))
            settings.trustedPods.insert(component.source);
    }
    const auto requests = metricRequestsFrom(arguments, *leftOut);
    if (!requests)
        return requests.error();
    settings.metricRequests = *requests;
    if (settings.apiMetrics && leftOut->contains(Source::ApiServer))
        return Error{"--api-metrics needs api-server in --components. Add it, or drop the flag."};
    if (arguments.isSet("scheduler-url") && leftOut->contains(Source::Scheduler))
        return Error{"--scheduler-url needs scheduler in --components. Add it, or drop the flag."};

    static const QRegularExpression leaseName("^[a-z0-9][a-z0-9-]*/[a-z0-9][a-z0-9.-]*$");
    if (!std::ranges::all_of(settings.leases, [](const QString& name) { return leaseName.match(name).hasMatch(); }))
        return Error{"--lease must be NAMESPACE/NAME, such as ingress/ingress-leader."};
    if (!settings.podWatch && !settings.podSelector.isEmpty())
        return Error{"--pod-selector has no use beside --no-pod-watch. Keep one of the two."};
    for (const auto& text : arguments.values("scheduler-url")) {
        const auto url = schedulerUrlFrom(text);
        if (!url)
            return url.error();
        if (std::ranges::find(settings.schedulerUrls, url->url, &collect::SchedulerUrl::url)
            != settings.schedulerUrls.end())
            return Error{"A --scheduler-url is given twice, so its attempts would count twice. Keep one."};
        settings.schedulerUrls.push_back(*url);
    }
    if (const auto error = addPrometheus(settings, arguments))
        return *error;
    return settings;
}

Result<kube::ClusterAccess> accessFrom(const QCommandLineParser& arguments)
{
    return kube::loadAccess(arguments.value("kubeconfig"), arguments.value("context"));
}

} // namespace leaseline::app
