#include "tests/support/fakes/relay.h"
#include "tests/support/json.h"
#include "tests/support/lab.h"

#include <QStringEncoder>

using namespace leaseline::test;

namespace {

QByteArray encoded(const QByteArray& text, QStringConverter::Encoding encoding)
{
    return QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(QString::fromUtf8(text));
}

} // namespace

/// The real kubectl judges each kubeconfig. Where it gets in, so must every source, the tunnels too.
class KubectlTest : public QObject {
    Q_OBJECT

    Lab m_lab{{"--schedulers", "1", "--nodes", "1"}};
    QString m_kubectl;
    QByteArray m_server;
    QByteArray m_token;
    std::map<Relay::Kind, std::unique_ptr<Relay>> m_relays;

    const QByteArray m_certificate = "client-certificate: admin.crt, client-key: admin.key";

    QByteArray config(const QByteArray& user, QByteArray cluster = {}) const
    {
        if (!cluster.contains("server:"))
            cluster.prepend("server: '" + m_server + "', ");
        if (!cluster.contains("certificate-authority") && !cluster.contains("insecure"))
            cluster.prepend("certificate-authority: ca.crt, ");
        return "apiVersion: v1\nkind: Config\ncurrent-context: lab\ncontexts:\n- name: lab\n  context:\n    cluster: "
               "c\n    user: u\n"
               "clusters:\n- name: c\n  cluster: {"
               + cluster + "}\nusers:\n- name: u\n  user: {" + user + "}\n";
    }

    QByteArray content(const QString& name) const { return readFile(m_lab.file(name)); }
    QByteArray address(Relay::Kind kind) const { return "127.0.0.1:" + QByteArray::number(m_relays.at(kind)->port()); }

    void issue(const QString& name, const QString& key, const QString& issuer = "ca", const QString& more = {}) const
    {
        openssl(m_lab.file(""),
                QString("req -x509 -nodes -subj /O=system:masters/CN=%1 -newkey %2 -keyout %1.key -out %1.crt "
                        "-CA %3.crt -CAkey %3.key -days 1 %4")
                    .arg(name, key, issuer, more));
    }

    QByteArray plugin(const QString& name, const QByteArray& version, const QJsonObject& status) const
    {
        const QJsonObject reply{{"kind", "ExecCredential"},
                                {"apiVersion", "client.authentication.k8s.io/" + QString(version)},
                                {"status", status}};
        QFile::setPermissions(
            writeFile(m_lab.file(name), "#!/bin/sh\ntest \"$1 $WORD\" = 'a b c' || exit 1\ncat <<'END'\n"
                                            + QJsonDocument(reply).toJson() + "END\n"),
            QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        return "exec: {apiVersion: client.authentication.k8s.io/" + version + ", command: ./" + name.toUtf8()
               + ", args: [a b], env: [{name: WORD, value: c}]" + (version == "v1" ? ", interactiveMode: Never}" : "}");
    }

    bool kubectlGetsIn(const QStringList& variables) const
    {
        Program kubectl(m_kubectl, {"get", "--raw", "/api/v1/nodes", "--request-timeout", "10s"}, variables);
        kubectl.closeInput();
        return kubectl.wait() == 0;
    }

    /// Empty if all is well.
    static QString troubleOf(const QStringList& variables)
    {
        Leaseline check({"check", "--json"}, variables);
        const auto sources = check.json().value("sources");
        // This lab has no pods of etcd and of the controller-manager.
        const bool isWell =
            check.wait() == 0
            && matching(sources, {{"ok", false}}) == matching(sources, {{"state", "not-exposed"}, {"isFault", false}})
            && matching(sources, {{"ok", false}}).size() == 2
            && !matching(sources, {{"route", "port-forward"}}).isEmpty();
        return isWell ? QString() : check.errors() + toText(sources);
    }

private slots:
    void initTestCase()
    {
        REQUIRE_LAB(m_lab);
        const auto status = m_lab.json({"status"});
        m_kubectl = status["kubectl"].toString();
        m_server = status["server"].toString().toUtf8();
        m_token = content("tokens.csv").split(',').first();
        for (const auto kind : {Relay::Kind::Plain, Relay::Kind::HttpProxy, Relay::Kind::Socks5})
            m_relays[kind] = std::make_unique<Relay>(kind, QUrl(m_server));
        m_relays[Relay::Kind::HttpProxy]->requireLogin("me:p@ss");

        const QString leaf = "-addext basicConstraints=CA:FALSE";
        issue("ec", "ec -pkeyopt ec_paramgen_curve:P-256", "ca", leaf);
        issue("p384", "ec -pkeyopt ec_paramgen_curve:P-384", "ca", leaf);
        issue("edwards", "ed25519", "ca", leaf);
        issue("middle", "rsa:2048", "ca", "-addext keyUsage=keyCertSign");
        issue("chained", "ec -pkeyopt ec_paramgen_curve:P-256", "middle", leaf);
        for (const char* command :
             {"ec -in ec.key -out sec1.key", "rsa -in admin.key -traditional -out pkcs1.key",
              "ecparam -name prime256v1 -out parameters.pem", "x509 -in ca.crt -text -out ca.txt",
              "x509 -in ca.crt -outform DER -out ca.der", "pkey -in ec.key -aes128 -passout pass:abcd -out locked.key"})
            openssl(m_lab.file(""), command);
        // Between them, two groups and a user have the rights that Leaseline needs. Each alone does not.
        for (const auto& [subject, rule] :
             {std::pair("--group=one", "--verb=list,watch --resource=nodes,nodes.metrics.k8s.io"),
              {"--group=two", "--verb=list,watch --resource=pods,leases,horizontalpodautoscalers"},
              {"--user=someone", "--verb=get,create --resource=pods/portforward"}}) {
            const auto name = QString(subject).section('=', 1);
            m_lab.run(QString("kubectl create clusterrole %1 %2").arg(name, rule).split(' '));
            m_lab.run(
                QString("kubectl create clusterrolebinding %1 --clusterrole=%1 %2").arg(name, subject).split(' '));
        }
        m_lab.run(
            {"kubectl", "create", "clusterrolebinding", "metrics", "--clusterrole=system:monitoring", "--group=one"});
    }

    void bothGetIn_data()
    {
        QTest::addColumn<QByteArray>("text");
        const auto row = [](const char* name, const QByteArray& text) { QTest::newRow(name) << text; };
        const auto file = [&](const QString& name, const QByteArray& bytes) {
            return QFileInfo(writeFile(m_lab.file(name), bytes)).fileName().toUtf8();
        };
        const QByteArray token = "token: '" + m_token + "'";
        const auto plain = config(m_certificate);

        row("relative paths", plain);
        row("JSON with tabs", content("kubeconfig").replace("  ", "\t"));
        row("UTF-8 with a mark and CRLF", encoded(QByteArray(plain).replace("\n", "\r\n"), QStringConverter::Utf8));
        row("UTF-16 from PowerShell", encoded(QByteArray(plain).replace("\n", "\r\n"), QStringConverter::Utf16LE));
        row("JSON in UTF-16 big-endian", encoded(content("kubeconfig"), QStringConverter::Utf16BE));
        row("CR alone, no last line end", QByteArray(plain).trimmed().replace("\n", "\r"));
        row("comments and a second document", "# é\n---\n" + plain + "---\nother: [\n");
        row("anchors and a merge key", "base: &base {" + m_certificate + "}\n" + config("<<: *base"));
        row("a key twice", "current-context: gone\n" + plain);
        row("a broken entry that is not used", plain + "- name: other\n  user: {client-certificate: gone}\n");
        row("base64 in lines", config(m_certificate, "certificate-authority-data: \""
                                                         + content("ca.crt").toBase64().insert(64, "\\n") + '"'));

        row("PKCS#1", config("client-certificate: admin.crt, client-key: pkcs1.key"));
        row("EC in PKCS#8", config("client-certificate: ec.crt, client-key: ec.key"));
        row("P-384", config("client-certificate: p384.crt, client-key: p384.key"));
        row("SEC1 after its parameters, inline",
            config("client-certificate-data: " + content("ec.crt").toBase64()
                   + ", client-key-data: " + (content("parameters.pem") + content("sec1.key")).toBase64()));
        const auto both = file("both.pem", QByteArray(content("ec.key") + content("ec.crt")).replace("\n", "\r\n"));
        row("one file with CRLF for both", config("client-certificate: " + both + ", client-key: " + both));
        row("a chain", config("client-key: chained.key, client-certificate: "
                              + file("chain.crt", content("chained.crt") + content("middle.crt"))));
        row("a CA bundle with text",
            config(m_certificate, "certificate-authority: " + file("bundle", content("ec.crt") + content("ca.txt"))));
        row("the server's own certificate as the CA", config(m_certificate, "certificate-authority: server.crt"));
        row("no verification", config(m_certificate, "insecure-skip-tls-verify: yes"));

        row("a trailing slash, no compression",
            config(m_certificate, "disable-compression: true, server: '" + m_server + "/'"));

        row("token", config(token));
        row("tokenFile beats token", config("token: stale, tokenFile: " + file("token", m_token + "\r\n")));
        row("certificate and token", config(m_certificate + ", " + token));
        const auto idToken = content("tokens.csv").split('\n').at(1).split(',').first();
        row("OIDC id-token",
            config(
                "auth-provider: {name: oidc, config: {client-id: a, idp-issuer-url: 'https://id.lab.test', id-token: "
                + idToken + "}}"));
        row("exec v1 with a token", config(plugin("v1", "v1", {{"token", QString(m_token)}})));
        row("exec v1beta1 with an EC key", config(plugin("beta", "v1beta1",
                                                         {{"clientCertificateData", QString(content("ec.crt"))},
                                                          {"clientKeyData", QString(content("sec1.key"))}})));
        row("a token beside exec",
            config(token + ", exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: 'false'}"));
        row("impersonation",
            config(m_certificate
                   + ", as: someone, as-uid: '7', as-groups: [one, two], as-user-extra: {a.test/b: [c, d]}"));

        row("tls-server-name", config(m_certificate, "tls-server-name: kubernetes.lab.test, server: 'https://"
                                                         + address(Relay::Kind::Plain) + "'"));
        const QByteArray byName = "server: 'https://kubernetes.lab.test:6443', ";
        row("an HTTP proxy with a login",
            config(token, byName + "proxy-url: 'http://me:p%40ss@" + address(Relay::Kind::HttpProxy) + "'"));
        row("a SOCKS5 proxy",
            config(m_certificate, byName + "proxy-url: 'socks5://" + address(Relay::Kind::Socks5) + "'"));
    }

    void bothGetIn()
    {
        QFETCH(QByteArray, text);
        const QStringList variables("KUBECONFIG=" + writeFile(m_lab.file("case"), text));
        QCOMPARE(troubleOf(variables), "");
        QCOMPARE(content("case"), text);
        QVERIFY(kubectlGetsIn(variables));
    }

    void neitherGetsIn_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* message, const QByteArray& text) { QTest::newRow(message) << text << message; };
        const QByteArray token = "token: '" + m_token + "'";
        row("is given beside client-key-data",
            config(m_certificate + ", client-key-data: " + content("admin.key").toBase64()));
        row("client-key: does not match", config("client-certificate: ec.crt, client-key: chained.key"));
        row("client-key: is encrypted", config("client-certificate: ec.crt, client-key: locked.key"));
        row("holds no PEM certificate", config(token, "certificate-authority: ca.der"));
        row("can't be used with certificate-authority",
            config(token, "certificate-authority: ca.crt, insecure-skip-tls-verify: true"));
        row("must be true or false", config(token, "insecure-skip-tls-verify: 'true'"));
        row("must be text, not true or false", config(token + ", as: no"));
        row("is defined twice", config(token) + "- name: u\n");
        row("is given beside username", config(token + ", username: a"));
        row("line 11", config(token).replace("  cluster: {", "\tcluster: {"));
        row("TLS failed", config(token, "certificate-authority: middle.crt"));
        row("The certificate is not for other.lab.test", config(token, "tls-server-name: other.lab.test"));
        row("Start the address with https://", config(token, "server: '" + m_server.mid(8) + "'"));
        row("401", config("token: wrong"));
        row("system:anonymous", config(token).replace("user: u", "user: ''"));
        row("the proxy wants other credentials",
            config(token, "proxy-url: 'http://me:wrong@" + address(Relay::Kind::HttpProxy) + "'"));
    }

    void neitherGetsIn()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, message);
        const QStringList variables("KUBECONFIG=" + writeFile(m_lab.file("case"), text));
        QVERIFY(!kubectlGetsIn(variables));
        Leaseline check({"check"}, variables);
        QCOMPARE(check.wait(), 1);
        VERIFY_CONTAINS(check.errors(), message);
        QVERIFY(!QString(check.errors() + check.output()).contains(m_token));
    }

    void anEd25519KeyIsRefusedByName()
    {
        const QStringList variables(
            "KUBECONFIG="
            + writeFile(m_lab.file("case"), config("client-certificate: edwards.crt, client-key: edwards.key")));
        QVERIFY(kubectlGetsIn(variables));
        VERIFY_CONTAINS(troubleOf(variables), "Ed25519 key, which Qt cannot load");
    }

    void mergedFilesAndTheProxyVariables()
    {
        const auto first =
            writeFile(m_lab.file("a/first"), "current-context: lab\nusers: [{name: u, user: {tokenFile: ../token}}]\n");
        writeFile(m_lab.file("token"), m_token);
        const auto second =
            writeFile(m_lab.file("second"), config("as: nobody", "server: 'https://kubernetes.lab.test:6443'")
                                                .replace("context: lab", "context: other"));
        const QStringList variables{"KUBECONFIG=" + first + "::/no/such/file:" + second,
                                    "https_proxy=me:p%40ss@" + address(Relay::Kind::HttpProxy)};
        QVERIFY(kubectlGetsIn(variables));
        QCOMPARE(troubleOf(variables), "");
    }

    void anIpv6Server()
    {
        const Relay relay(Relay::Kind::Plain, QUrl(m_server), QHostAddress::LocalHostIPv6);
        if (!relay.isListening() && qEnvironmentVariableIsEmpty("CI")) {
            noteSkip();
            QSKIP("This test needs ::1");
        }
        QVERIFY2(relay.isListening(), "This test needs ::1");
        const QByteArray cluster =
            "tls-server-name: kubernetes.lab.test, server: 'https://[::1]:" + QByteArray::number(relay.port()) + "'";
        const QStringList variables("KUBECONFIG=" + writeFile(m_lab.file("case"), config(m_certificate, cluster)));
        QVERIFY(kubectlGetsIn(variables));
        QCOMPARE(troubleOf(variables), "");
    }

    void kubectlProxyWithAPathPrefix()
    {
        const auto proxy = m_lab.start({"kubectl", "proxy", "--port=0", "--api-prefix=/k8s/clusters/c-1/"});
        const QByteArray cluster =
            "server: 'http://" + proxy->firstLine().section(' ', -1).toUtf8() + "/k8s/clusters/c-1'";
        const QStringList variables("KUBECONFIG=" + writeFile(m_lab.file("case"), config(m_certificate, cluster)));
        QCOMPARE(troubleOf(variables), "");

        // The proxy's own credentials end at the API server.
        writeFile(m_lab.file("case"), config("", cluster));
        const auto failing =
            matching(Leaseline({"check", "--json"}, variables).json().value("sources"), {{"isFault", true}});
        QCOMPARE(failing.size(), 1);
        VERIFY_CONTAINS(failing[0]["detail"].toString(), "a proxy does not pass its own on");
    }
};

LEASELINE_SUITE(KubectlTest)
#include "tst_kubectl.moc"
