#include "model/kube/config/execplugin.h"

#include "model/base/text.h"
#include "model/kube/config/pem.h"
#include "model/kube/config/yamljson.h"
#include "model/platform/platform.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>
#include <QStandardPaths>
#include <QTimer>

namespace leaseline::kube {

namespace {

const char* const stableVersion = "client.authentication.k8s.io/v1";
const char* const betaVersion = "client.authentication.k8s.io/v1beta1";

QJsonObject clusterInfo(const ConfigEntry& cluster)
{
    QJsonObject info;
    for (const char* field :
         {"server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url", "disable-compression"}) {
        if (cluster.fields.contains(field))
            info.insert(field, cluster.fields[field]);
    }
    if (const auto authority = readFileOrData(cluster, "certificate-authority");
        authority && !authority->bytes.isEmpty())
        info.insert("certificate-authority-data", QString::fromLatin1(authority->bytes.toBase64()));
    for (const auto& item : cluster.fields["extensions"].toArray()) {
        if (item.toObject().value("name") == "client.authentication.k8s.io/exec")
            info.insert("config", item.toObject().value("extension"));
    }
    return info;
}

const char* const runItYourself = "Run it in a terminal to see why.";

Error pluginError(const QString& program, const Error& what)
{
    return what.prefixed("the credential plugin " + plainLine(program) + ' ');
}

} // namespace

Result<ExecPlugin> ExecPlugin::describe(const ConfigEntry& user, const ConfigEntry& cluster,
                                        const QProcessEnvironment& environment)
{
    const auto exec = user.fields["exec"];
    const auto command = exec["command"].toString();
    ExecPlugin plugin{.program = QDir::fromNativeSeparators(command).contains('/') ? user.resolve(command) : command,
                      .arguments = exec["args"].toVariant().toStringList(),
                      .environment = environment,
                      .apiVersion = exec["apiVersion"].toString(),
                      .installHint = plainLine(exec["installHint"].toString())};
    if (command.isEmpty())
        return user.error("exec.command", "is missing.");
    if (plugin.apiVersion != stableVersion && plugin.apiVersion != betaVersion)
        return user.error("exec.apiVersion", QString("must be %1 or %2.").arg(stableVersion, betaVersion));

    auto mode = exec["interactiveMode"].toString();
    if (mode.isEmpty() && plugin.apiVersion == betaVersion)
        mode = "IfAvailable";
    if (mode != "Never" && mode != "IfAvailable" && mode != "Always")
        return user.error("exec.interactiveMode", "must be Never, IfAvailable or Always.");
    plugin.interactive = mode != "Never" && platform::hasTerminal();
    if (mode == "Always" && !plugin.interactive)
        return user.error("exec.interactiveMode", "is Always, and there is no terminal. Start Leaseline from one.");

    for (const auto& item : exec["env"].toArray()) {
        const auto variable = item.toObject();
        if (variable["name"].toString().isEmpty())
            return user.error("exec.env", "has a variable without a name.");
        plugin.environment.insert(variable["name"].toString(), variable["value"].toString());
    }
    QJsonObject spec{{"interactive", plugin.interactive}};
    if (exec["provideClusterInfo"].toBool())
        spec.insert("cluster", clusterInfo(cluster));
    const QJsonObject info{{"kind", "ExecCredential"}, {"apiVersion", plugin.apiVersion}, {"spec", spec}};
    plugin.environment.insert("KUBERNETES_EXEC_INFO",
                              QString::fromUtf8(QJsonDocument(info).toJson(QJsonDocument::Compact)));
    return plugin;
}

void ExecPlugin::run(QObject* owner, const std::function<void(const Result<IssuedIdentity>&)>& done) const
{
    auto* process = new QProcess(owner);
    // Its connections end with `guard`, so `done` is called once.
    auto* guard = new QObject(process);
    const auto finish = [process, guard, done](const Result<IssuedIdentity>& result) {
        process->disconnect(guard);
        guard->deleteLater();
        if (process->state() == QProcess::NotRunning)
            process->deleteLater();
        QObject::connect(process, &QProcess::finished, process, &QObject::deleteLater);
        process->kill();
        done(result);
    };
    const auto fail = [finish, name = program](const Error& what) { finish(pluginError(name, what)); };

    const auto path = QStandardPaths::findExecutable(program);
    if (path.isEmpty()) {
        const auto where =
            program.contains('/') ? QString("as a program") : "on PATH (" + qEnvironmentVariable("PATH") + ')';
        const auto advice =
            installHint.isEmpty() ? "Install it, or give its full path in the kubeconfig." : installHint;
        QTimer::singleShot(0, guard, [=] { fail(Error::advising("was not found " + where, advice)); });
        return;
    }

    QTimer::singleShot(toTimeout(timeLimit), guard, [fail, limit = timeLimit] {
        fail(Error::advising("gave no answer in " + formatDuration(limit), runItYourself));
    });
    QObject::connect(process, &QProcess::readyReadStandardOutput, guard, [=] {
        if (process->bytesAvailable() > limits::credentialBytes)
            fail({"printed more than the limit of " + formatBytes(double(limits::credentialBytes)) + '.'});
    });
    QObject::connect(
        process, &QProcess::errorOccurred, guard,
        [=](QProcess::ProcessError error) {
            if (error == QProcess::FailedToStart)
                fail({"did not start: " + process->errorString()});
        },
        Qt::QueuedConnection);
    QObject::connect(process, &QProcess::finished, guard, [=, plugin = *this](int code, QProcess::ExitStatus status) {
        if (status == QProcess::NormalExit && code == 0)
            finish(plugin.readOutput(process->readAllStandardOutput()));
        else
            fail(Error::advising(QString("failed with status %1").arg(code), runItYourself));
    });

    process->setProcessEnvironment(environment);
    process->setProcessChannelMode(QProcess::ForwardedErrorChannel);
    if (interactive)
        process->setInputChannelMode(QProcess::ForwardedInputChannel);
    else
        process->setStandardInputFile(QProcess::nullDevice());
    process->start(path, arguments);
}

Result<IssuedIdentity> ExecPlugin::readOutput(const QByteArray& output) const
{
    const auto parsed = yamlToJson(output);
    if (!parsed || !parsed->isObject())
        return pluginError(program, {"printed no ExecCredential."});
    const auto reply = parsed->toObject();
    if (reply["apiVersion"].toString() != apiVersion)
        return pluginError(program, Error::advising("answered in another version than " + apiVersion,
                                                    "Correct exec.apiVersion in the kubeconfig."));
    const auto status = reply["status"];
    IssuedIdentity issued{.expiry = parseRfc3339(status["expirationTimestamp"].toString())};
    if (const auto token = status["token"].toString(); !token.isEmpty()) {
        const auto header = bearer(token);
        if (!header)
            return pluginError(program, header.error().prefixed("gave a token that "));
        issued.identity.authorization = *header;
    }
    if (const auto certificate = status["clientCertificateData"].toString(); !certificate.isEmpty()) {
        const auto chain = readCertificates(certificate.toUtf8());
        if (!chain)
            return pluginError(program, chain.error().prefixed("gave clientCertificateData that "));
        const auto key = readPrivateKey(status["clientKeyData"].toString().toUtf8(), chain->first());
        if (!key)
            return pluginError(program, key.error().prefixed("gave clientKeyData that "));
        issued.identity.chain = *chain;
        issued.identity.key = *key;
    }
    if (issued.identity.isEmpty())
        return pluginError(program, {"gave neither a token nor a certificate."});
    return issued;
}

} // namespace leaseline::kube
