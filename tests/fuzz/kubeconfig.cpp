// A kubeconfig's text, and what it may hold inline. No file that it names is read, and no plugin is run.

#include "model/kube/config/execplugin.h"
#include "model/kube/config/pem.h"
#include "model/kube/config/proxy.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size)
{
    using namespace leaseline::kube;
    const QByteArray bytes(data, qsizetype(size));
    static_cast<void>(ConfigFile::parse(bytes, "config"));
    static_cast<void>(ExecPlugin{.apiVersion = "v1"}.readOutput(bytes));
    static_cast<void>(readPrivateKey(bytes, QSslCertificate()));
    QProcessEnvironment environment;
    for (const char* name : {"HTTPS_PROXY", "NO_PROXY"})
        environment.insert(name, QString::fromUtf8(bytes));
    static_cast<void>(proxyFromEnvironment(QUrl("https://api.test"), environment));
    return 0;
}
