#include "model/kube/config/kubeconfig.h"

#include "model/base/text.h"
#include "model/kube/config/kuberc.h"
#include "model/kube/config/pem.h"
#include "model/kube/config/proxy.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonArray>

namespace leaseline::kube {

namespace {

Result<QUrl> serverUrl(const ConfigEntry& cluster)
{
    const auto text = cluster.text("server");
    if (text.isEmpty())
        return cluster.error("server", "is missing. Give the API server's URL.");
    // kubectl reads HOST:PORT without a scheme as plain HTTP, whatever else the entry says.
    const QUrl url(text.contains("://") ? text : "http://" + text, QUrl::StrictMode);
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "https" && url.scheme() != "http"))
        return cluster.error("server", "must be an https:// or http:// URL.");
    return url.adjusted(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment
                        | (url.path().count('/') == url.path().size() ? QUrl::RemovePath : QUrl::StripTrailingSlash));
}

Result<Endpoint> endpointOf(const ConfigEntry& cluster, const QProcessEnvironment& environment)
{
    Endpoint api{.verify = !cluster.fields["insecure-skip-tls-verify"].toBool(),
                 .serverName = cluster.text("tls-server-name"),
                 .disclosure = Disclosure::Everything,
                 .isApiServer = true,
                 .compress = !cluster.fields["disable-compression"].toBool()};
    const auto authority = readFileOrData(cluster, "certificate-authority");
    if (!authority)
        return authority.error();
    const auto url = serverUrl(cluster);
    if (!url)
        return url.error();
    api.base = *url;

    if (api.usesTls() && !authority->bytes.isEmpty()) {
        if (!api.verify)
            return cluster.error("insecure-skip-tls-verify",
                                 QString("can't be used with %1. Keep one of the two.").arg(authority->field));
        const auto certificates = readCertificates(authority->bytes);
        if (!certificates)
            return cluster.error(authority->field, certificates.error().message);
        api.authorities = *certificates;
    }

    const auto proxyUrl = cluster.text("proxy-url");
    const auto proxy = proxyUrl.isEmpty() ? proxyFromEnvironment(api.base, environment) : proxyFromUrl(proxyUrl);
    if (!proxy)
        return proxyUrl.isEmpty() ? proxy.error() : cluster.error("proxy-url", proxy.error().message);
    api.proxy = *proxy;
    return api;
}

std::optional<Error> checkMethods(const ConfigEntry& user)
{
    if (!user.text("token").isEmpty() && !(user.text("username") + user.text("password")).isEmpty())
        return user.error("token", "is given beside username and password. Keep one of the two.");
    const auto provider = user.fields["auth-provider"];
    if (!provider.isObject())
        return std::nullopt;
    if (user.fields["exec"].isObject())
        return user.error("exec", "is given beside auth-provider. Keep one of the two.");
    if (provider["name"].toString() != "oidc")
        return user.error("auth-provider.name", "only oidc still exists. Use your provider's exec plugin.");
    if (provider["config"]["id-token"].toString().isEmpty())
        return user.error("auth-provider.config.id-token", "is missing. Run any kubectl command to fetch one.");
    return std::nullopt;
}

std::optional<Error> addImpersonation(Endpoint& api, const ConfigEntry& user)
{
    std::optional<Error> problem;
    const auto add = [&](const QString& field, const QByteArray& name, const QString& value) {
        if (user.text("as").isEmpty())
            problem = user.error(field, "needs `as`, the user to impersonate.");
        if (value.contains('\n') || value.contains('\r'))
            problem = user.error(field, "holds a line break.");
        api.headers.append({name, value.toUtf8()});
    };
    for (const auto& [field, name] : {std::pair("as", "Impersonate-User"), std::pair("as-uid", "Impersonate-Uid")}) {
        if (!user.text(field).isEmpty())
            add(field, name, user.text(field));
    }
    for (const auto& group : user.fields["as-groups"].toArray())
        add("as-groups", "Impersonate-Group", group.toString());
    const auto extras = user.fields["as-user-extra"].toObject();
    for (auto extra = extras.begin(); extra != extras.end(); ++extra) {
        for (const auto& value : extra.value().toArray())
            add("as-user-extra", "Impersonate-Extra-" + QUrl::toPercentEncoding(extra.key()), value.toString());
    }
    return problem;
}

/// Also checks that the credentials in the file can be read.
std::optional<Error> addPlugin(ClusterAccess& access, const ConfigEntry& cluster,
                               const QProcessEnvironment& environment)
{
    const auto identity = readIdentity(access.user);
    if (!identity)
        return identity.error();
    if (!access.user.fields.value("exec").isObject())
        return std::nullopt;
    const auto plugin = ExecPlugin::describe(access.user, cluster, environment);
    if (!plugin)
        return plugin.error();
    // As in kubectl, credentials in the file take the plugin's place.
    if (!identity->isEmpty())
        return std::nullopt;
    if (const auto ban = findPluginBan(plugin->program, environment))
        return access.user.error("exec.command", ban->message);
    access.exec = *plugin;
    return std::nullopt;
}

QStringList defaultPaths(const QProcessEnvironment& environment)
{
    auto candidates = environment.value("KUBECONFIG").split(QDir::listSeparator(), Qt::SkipEmptyParts);
    if (candidates.isEmpty())
        candidates << QDir(environment.value("HOME", QDir::homePath())).filePath(".kube/config");
    candidates.removeDuplicates();
    return candidates;
}

} // namespace

bool Kubeconfig::exists()
{
    return std::ranges::any_of(defaultPaths(QProcessEnvironment::systemEnvironment()),
                               [](const QString& path) { return QFileInfo::exists(path); });
}

Result<Kubeconfig> Kubeconfig::load(const QString& explicitPath, const QProcessEnvironment& environment)
{
    Kubeconfig merged;
    merged.m_environment = environment;
    // A pipeline's variable often holds the kubeconfig itself, and a message must not repeat that.
    const auto given = explicitPath.isEmpty() ? environment.value("KUBECONFIG") : explicitPath;
    if (looksLikeContent(given) && !QFileInfo::exists(given))
        return Error{QString("%1 must be a path, and looks like a file's content. Write that to a file, and give its "
                             "path.")
                         .arg(explicitPath.isEmpty() ? "KUBECONFIG" : "--kubeconfig")};
    if (explicitPath.isEmpty()) {
        const auto candidates = defaultPaths(environment);

        std::ranges::copy_if(candidates, std::back_inserter(merged.m_files),
                             [](const QString& path) { return QFileInfo::exists(path); });
        if (merged.m_files.isEmpty())
            return Error{
                QString("No kubeconfig at %1. Set KUBECONFIG or pass --kubeconfig FILE.").arg(candidates.join(" or "))};
    } else {
        merged.m_files << explicitPath;
    }

    for (const auto& path : std::as_const(merged.m_files)) {
        const auto file = ConfigFile::read(path);
        if (!file)
            return file.error();
        merged.m_config.mergeFrom(*file);
    }
    return merged;
}

Result<ConfigEntry> Kubeconfig::findContext(const QString& name) const
{
    const auto& wanted = name.isEmpty() ? m_config.currentContext : name;
    if (const auto found = m_config.contexts.find(wanted); found != m_config.contexts.end())
        return *found;

    const auto files = m_files.join(", ");
    if (m_config.contexts.isEmpty())
        return Error{files + ": contexts: there are none. Get a kubeconfig from the cluster's administrator."};
    const auto choice = QString("Choose one with --context: %1.").arg(plainLine(listSome(contexts(), 8)));
    if (wanted.isEmpty())
        return Error{files + ": current-context: is not set. " + choice};
    return Error{QString("%1: no context is called \"%2\". %3")
                     .arg(name.isEmpty() ? m_config.currentContextFile + ": current-context" : files + ": contexts",
                          plainLine(wanted), choice)};
}

Result<ClusterAccess> Kubeconfig::access(const QString& context) const
{
    const auto entry = findContext(context);
    if (!entry)
        return entry.error();
    const auto cluster = m_config.clusters.find(entry->text("cluster"));
    if (cluster == m_config.clusters.end())
        return entry->error("cluster", QString("no cluster is called \"%1\". Add it, or correct the name.")
                                           .arg(plainLine(entry->text("cluster"))));

    ClusterAccess access{.context = context.isEmpty() ? m_config.currentContext : context,
                         .clusterName = entry->text("cluster"),
                         .cluster = *cluster,
                         .userName = entry->text("user"),
                         .user = m_config.users.value(entry->text("user"))};
    const auto api = endpointOf(*cluster, m_environment);
    if (!api)
        return api.error();
    access.api = *api;
    if (const auto problem = checkMethods(access.user))
        return *problem;
    if (const auto problem = addImpersonation(access.api, access.user))
        return *problem;
    if (const auto problem = addPlugin(access, *cluster, m_environment)) {
        if (access.api.usesTls())
            return *problem;
        // kubectl ignores the user when the server speaks plain HTTP, so a faulty user is no error here either. We only
        // lose the credentials that a pod behind a tunnel would have got.
        access.user = {};
    }
    return access;
}

Result<ClusterAccess> loadAccess(const QString& explicitPath, const QString& context)
{
    const auto config = Kubeconfig::load(explicitPath);
    return config ? config->access(context) : config.error();
}

} // namespace leaseline::kube
