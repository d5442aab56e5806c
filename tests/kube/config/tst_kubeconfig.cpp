#include "model/kube/config/kubeconfig.h"
#include "model/kube/config/proxy.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>
#include <QStandardPaths>

using namespace leaseline;
using namespace leaseline::kube;
using test::writeFile;

namespace {

QByteArray config(const QByteArray& user, const QByteArray& cluster = "server: 'https://a.test'")
{
    return "current-context: x\ncontexts: [{name: x, context: {cluster: c, user: u}}]\nclusters: [{name: c, cluster: {"
           + cluster + "}}]\nusers: [{name: u, user: {" + user + "}}]\n";
}

QProcessEnvironment environmentOf(const QStringList& variables)
{
    QProcessEnvironment environment;
    for (const auto& variable : variables)
        environment.insert(variable.section('=', 0, 0), variable.section('=', 1));
    return environment;
}

} // namespace

/// The messages, the limits and the rules of merging. e2e/tst_kubectl.cpp has the real kubectl judge the forms.
class KubeconfigTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    Result<ClusterAccess> load(const QByteArray& text)
    {
        const auto loaded = Kubeconfig::load(writeFile(m_folder.filePath("config"), text), {});
        return loaded ? loaded->access() : loaded.error();
    }

private slots:
    void initTestCase()
    {
        for (const auto& [name, key] : {std::pair("one", "ec -pkeyopt ec_paramgen_curve:P-256"),
                                        {"two", "ec -pkeyopt ec_paramgen_curve:P-256"},
                                        {"rsa", "rsa:2048"},
                                        {"rsa2", "rsa:2048"},
                                        {"edwards", "ed25519"}})
            test::openssl(m_folder.path(),
                          QString("req -x509 -nodes -subj /CN=x -newkey %2 -keyout %1.key -out %1.crt").arg(name, key));
        test::openssl(m_folder.path(), "pkey -in one.key -aes128 -passout pass:abcd -out locked.key");
    }

    void namesTheFileTheFieldAndTheCause_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* message, const QByteArray& text) { QTest::newRow(message) << text << message; };
        const QByteArray server = "server: 'https://a.test', ";
        const QByteArray exec = "exec: {command: x, apiVersion: client.authentication.k8s.io/";
        row("line 2, column", "users:\n- {token: \"SECRET\\q\"}\n");
        row("the top level: must be a mapping", "SECRET\n");
        row("not text in UTF-8", QByteArray("token: SECRET\xff\xfe\x01"));
        row("kind: must be Config", "kind: Secret\n");
        row("contexts: there are none", "");
        row("current-context: is not set. Choose one with --context: x", config("").replace("current-context: x", ""));
        row("current-context: no context is called \"gone\"", config("").replace("context: x", "context: gone"));
        row("cluster: no cluster is called \"d\"", config("").replace("cluster: c", "cluster: d"));
        row("users: user \"u\" is defined twice", config("}}, {name: u, user: {token: SECRET"));
        row("users[0].user.token: must be text, not a number. Put it in quotes", config("token: 12345"));
        row("users[0].user.exec.args: must be a list, not text", config("exec: {args: SECRET}"));
        row("users[0].user.client-key-data: is not base64", config("client-key-data: 'SECRET !'"));
        row("server: is missing", config("", ""));
        row("server: must be an https://", config("", "server: 'ftp://u:SECRET@a.test'"));
        row("certificate-authority: can't read", config("", server + "certificate-authority: gone.crt"));
        row("certificate-authority-data: holds no PEM certificate",
            config("", server + "certificate-authority-data: U0VDUkVU"));
        row("certificate-authority: is given beside certificate-authority-data",
            config("", server + "certificate-authority: one.crt, certificate-authority-data: U0VDUkVU"));
        row("insecure-skip-tls-verify: can't be used with",
            config("", server + "certificate-authority: one.crt, insecure-skip-tls-verify: true"));
        row("proxy-url: names an https:// proxy, and Qt cannot",
            config("", server + "proxy-url: 'https://u:SECRET@p.test'"));
        row("proxy-url: must be a URL", config("", server + "proxy-url: 'u:SECRET@p.test'"));
        row("client-key: is missing", config("client-certificate: one.crt"));
        row("client-key: does not match", config("client-certificate: one.crt, client-key: two.key"));
        row("client-key: does not match the client", config("client-certificate: rsa.crt, client-key: rsa2.key"));
        row("client-key: is encrypted", config("client-certificate: one.crt, client-key: locked.key"));
        row("client-key: is an Ed25519 key, which Qt cannot load",
            config("client-certificate: edwards.crt, client-key: edwards.key"));
        row("client-key: must be a path", config("client-certificate: one.crt, client-key: LS0tSECRET"));
        row("tokenFile: can't read that file", config("tokenFile: sha256~pasted"));
        row("token: holds a line break", config("token: \"SECRET\\nX: y\""));
        row("token: is given beside username", config("token: SECRET, username: a, password: SECRET"));
        row("as-groups: needs `as`", config("as-groups: [g]"));
        row("auth-provider.name: only oidc", config("auth-provider: {name: gcp, config: {access-token: SECRET}}"));
        row("exec: is given beside auth-provider", config(exec + "v1beta1}, auth-provider: {name: oidc}"));
        row("exec.apiVersion: must be", config(exec + "v1alpha1}"));
        row("exec.interactiveMode: must be Never", config(exec + "v1}"));
        row("larger than the limit of 8 MiB", QByteArray(limits::kubeconfigBytes + 1, '#'));
        row("limit of 100 levels", "a: " + QByteArray(5000, '['));
        row("nests deeper than the limit", QByteArray(6'000'000, '['));
        row("it nests deeper", QByteArray("{a: ").repeated(1'500'000));
        row("more than the limit of 200,000", '[' + QByteArray("a,").repeated(3'000'000) + ']');
        row("an anchor contains itself", "a: &a [*a]");
        QByteArray laughs = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
        for (int level = 1; level < 12; ++level)
            laughs +=
                QString("a%1: &a%1 [%2x]\n").arg(level).arg(QString("*a%1, ").arg(level - 1).repeated(9)).toUtf8();
        row("limit of 200,000 values", laughs);
    }

    void namesTheFileTheFieldAndTheCause()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, message);
        const auto access = load(text);
        QVERIFY(!access);
        VERIFY_CONTAINS(access.error().message, message);
        VERIFY_CONTAINS(access.error().message, m_folder.filePath("config"));
        QVERIFY2(!access.error().message.contains("SECRET"), qPrintable(access.error().message));
    }

    void thousandsOfContextsInJsonOrBehindCommentsAreRead()
    {
        QByteArray contexts;
        for (int number = 0; number < 18'000; ++number)
            contexts += "{\"name\": \"arn:aws:eks:eu-west-1:1:cluster/" + QByteArray::number(number)
                        + "\", \"context\": {\"cluster\": \"c\", \"user\": \"u\", \"namespace\": \"n\"}}, ";
        const auto loaded =
            Kubeconfig::load(writeFile(m_folder.filePath("config"), "{\"contexts\": [" + contexts + "]}"));
        VERIFY_OK(loaded);
        QCOMPARE(loaded->contexts().size(), 18'000);
        QVERIFY(load(QByteArray(2'000'000, '#') + '\n' + config("")));
    }

    void kubercDecidesWhetherAPluginMayRun_data()
    {
        QTest::addColumn<QByteArray>("kuberc");
        QTest::addColumn<QString>("variable");
        QTest::addColumn<QString>("refusal");
        const auto row = [](const char* name, const QByteArray& text, const char* refusal, const char* variable = "") {
            QTest::newRow(name) << text << variable << refusal;
        };
        const QByteArray head = "apiVersion: kubectl.config.k8s.io/v1beta1\nkind: Preference\n";
        const QByteArray policy = head + "credentialPluginPolicy: ";
        const QByteArray allow = policy + "Allowlist\ncredentialPluginAllowlist: ";
        const auto shell = QStandardPaths::findExecutable("sh").toUtf8();
        row("empty", "", "");
        row("no policy", head + "aliases: []", "");
        row("AllowAll", policy + "AllowAll", "");
        row("DenyAll", policy + "DenyAll", "credentialPluginPolicy is DenyAll");
        row("a later document", "apiVersion: kubectl.config.k8s.io/v9\nkind: Preference\n---\n" + policy + "DenyAll",
            "is DenyAll");
        row("the first document wins", head + "---\n" + policy + "DenyAll", "");
        row("switched off", policy + "DenyAll", "", "KUBERC=off");
        row("its feature gate is off", policy + "DenyAll", "", "KUBECTL_KUBERC=False");
        row("another file", policy + "DenyAll", "", "KUBERC=/dev/null");
        row("another file is missing", "", "/no/kuberc: it can't be read", "KUBERC=/no/kuberc");
        row("by name", allow + "[{name: other}, {name: sh}]", "");
        row("by path", allow + "[{command: " + shell + "}]", "");
        row("not listed", allow + "[{command: other}]", "credentialPluginAllowlist lacks it");
        row("the same name elsewhere", allow + "[{command: /opt/sh}]", "lacks it");
        row("a pattern", allow + "[{command: 's*'}]", "lacks it");
        row("an empty list", allow + "[]", "must list at least one");
        row("an empty entry", allow + "[{name: sh}, {}]", "must name one command");
        row("an untidy path", allow + "[{name: sh}, {name: /bin//sh}]", "write /bin//sh as /bin/sh");
        row("a list without its policy", head + "credentialPluginAllowlist: [{name: sh}]", "needs credentialPlugin");
        row("a misspelt policy", policy + "denyall", "must be AllowAll, DenyAll or Allowlist");
        row("faulty, without a policy", head + "aliases: [", "");
        row("faulty, with a policy", policy + "DenyAll\naliases: [", "Mend the file");
    }

    void kubercDecidesWhetherAPluginMayRun()
    {
        QFETCH(QByteArray, kuberc);
        QFETCH(QString, variable);
        QFETCH(QString, refusal);
        const QTemporaryDir home;
        writeFile(home.filePath(".kube/kuberc"), kuberc);
        const auto accessAs = [&](const QByteArray& user) {
            writeFile(home.filePath(".kube/config"), config(user));
            return Kubeconfig::load({}, environmentOf({"HOME=" + home.path(), variable.isEmpty() ? "A=" : variable}))
                ->access();
        };
        const QByteArray exec = "exec: {command: sh, apiVersion: client.authentication.k8s.io/v1beta1}";
        const auto access = accessAs(exec);
        QCOMPARE(access && access->exec, refusal.isEmpty());
        if (!access) {
            VERIFY_CONTAINS(access.error().message, "the credential plugin sh may not run, because of /");
            VERIFY_CONTAINS(access.error().message, refusal);
        }
        QVERIFY(accessAs("token: abc, " + exec));
    }

    void theFirstFileWinsEachEntryWhole()
    {
        const auto first = writeFile(m_folder.filePath("a/first"),
                                     "current-context: x\nusers: [{name: u, user: {tokenFile: token}}]\n");
        writeFile(m_folder.filePath("a/token"), "from-the-first\n");
        const auto second =
            writeFile(m_folder.filePath("second"), config("as: admin").replace("context: x", "context: other"));
        const auto loaded =
            Kubeconfig::load({}, environmentOf({"KUBECONFIG=:" + first + ":/no/such/file:" + second + ':' + first}));
        VERIFY_OK(loaded);
        const auto access = loaded->access();
        VERIFY_OK(access);
        QCOMPARE(access->context, "x");
        QVERIFY(access->api.headers.isEmpty());
        QCOMPARE(readIdentity(access->user)->authorization, "Bearer from-the-first");
    }

    void saysWhereItLookedForAKubeconfig()
    {
        const auto loaded = Kubeconfig::load({}, environmentOf({"HOME=" + m_folder.path()}));
        VERIFY_CONTAINS(loaded.error().message, "No kubeconfig at " + m_folder.filePath(".kube/config"));
    }

    void nullIsEmpty()
    {
        VERIFY_CONTAINS(load("clusters: null\ncontexts: null\nusers: null\n").error().message, "there are none");
        const auto access =
            load(config("exec: {command: x, apiVersion: client.authentication.k8s.io/v1beta1, args: null, env: null}"));
        VERIFY_OK(access);
        QVERIFY(access->exec.value().arguments.isEmpty());
    }

    void aBlankOrMissingUserHasNoCredentials()
    {
        for (const char* user : {"user: ''", "user: gone", "namespace: a"}) {
            const auto access = load(config("token: abc").replace("user: u}", user + QByteArray("}")));
            VERIFY_OK(access);
            QVERIFY(readIdentity(access->user)->isEmpty());
        }
    }

    void plainHttpGetsNoCredentials()
    {
        const auto access = load(config("token: abc", "server: 'http://me:pass@a.test:8001/prefix/'"));
        QCOMPARE(access->api.urlOf("/api?a=b%3Dc").toEncoded(), "http://a.test:8001/prefix/api?a=b%3Dc");
        const auto headers = access->api.headersFor({"Bearer abc"});
        QCOMPARE(headers.size(), 1);
        QCOMPARE(headers.first().first, "User-Agent");
    }

    void followsTheProxyVariables_data()
    {
        QTest::addColumn<QString>("server");
        QTest::addColumn<QString>("exemptions");
        QTest::addColumn<bool>("proxied");
        for (const auto& [server, exemptions, proxied] : {std::tuple("api.a.test", "", true),
                                                          {"127.0.0.1", "", false},
                                                          {"localhost", "", false},
                                                          {"[::1]", "", false},
                                                          {"api.a.test", "*", false},
                                                          {"api.a.test", "b.test, A.test", false},
                                                          {"a.test", ".a.test", true},
                                                          {"api.a.test", "*.a.test", false},
                                                          {"banana.test", "a.test", true},
                                                          {"a.test:6443", "a.test:443", true},
                                                          {"a.test:6443", "a.test:6443", false},
                                                          {"192.0.2.7", "192.0.2.0/24", false},
                                                          {"192.0.2.7", "192.0.3.0/24,2.7", true},
                                                          {"[2001:db8::1]", "2001:db8::1", false}})
            QTest::addRow("%s with %s", server, exemptions) << server << exemptions << proxied;
    }

    void followsTheProxyVariables()
    {
        QFETCH(QString, server);
        QFETCH(QString, exemptions);
        QFETCH(bool, proxied);
        const auto proxy = proxyFromEnvironment(
            QUrl("https://" + server),
            environmentOf({"https_proxy=p.test:3128", "HTTP_PROXY=q.test", "NO_PROXY=" + exemptions}));
        QCOMPARE(proxy->hostName(), proxied ? "p.test" : "");
    }

    void noDamageToAFileLeaksItsToken()
    {
        const auto original =
            config("token: SECRETSECRETSECRET", "server: 'https://a.test', insecure-skip-tls-verify: true");
        const auto secret = original.indexOf("SECRET");
        QRandomGenerator random(1);
        int refused = 0;
        for (int round = 0; round < 500; ++round) {
            auto text = original;
            for (int edits = 1 + random.bounded(3); edits > 0; --edits)
                text[round % 2 == 0 ? random.bounded(text.size()) : secret - 8 + random.bounded(8)] =
                    "{}[]:,\"'&*\\\n %"[random.bounded(14)];
            const auto access = load(text);
            refused += access ? 0 : 1;
            QVERIFY2(access || !access.error().message.contains("SECRET"), text.constData());
        }
        QVERIFY(refused > 100);
    }
};

LEASELINE_SUITE(KubeconfigTest)
#include "tst_kubeconfig.moc"
