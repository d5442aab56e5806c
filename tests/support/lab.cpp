#include "tests/support/lab.h"

#include <QJsonDocument>

namespace leaseline::test {

namespace {

constexpr int unavailable = 77;
/// The first start downloads Kubernetes.
constexpr int longestStart = 280;

} // namespace

Lab::Lab(const QStringList& options)
    : m_supervisor(start(QStringList{"up", "--until-eof", "--minutes", "10", "--version", "1.34"} + options))
{
    if (m_supervisor->firstLine(longestStart) == kubeconfig())
        return;
    m_mayBeSkipped = m_supervisor->wait(1) == unavailable && qEnvironmentVariableIsEmpty("CI");
    m_problem = "The lab did not start. " + m_supervisor->errors().simplified();
}

std::unique_ptr<Program> Lab::start(const QStringList& command) const
{
    // The installer reads the developer's own settings.
    return std::make_unique<Program>(LEASELINE_SOURCE_DIR "/tests/lab/lab",
                                     QStringList{"--dir", m_folder.filePath("lab")} + command,
                                     QStringList("HOME=" + qEnvironmentVariable("LEASELINE_TEST_REAL_HOME")));
}

QString Lab::run(const QStringList& command) const
{
    const auto program = start(command);
    if (program->wait() != 0)
        QTest::qFail(qPrintable("lab " + command.join(' ') + ": " + program->errors()), __FILE__, __LINE__);
    return program->output().trimmed();
}

QJsonObject Lab::json(const QStringList& command) const
{
    return QJsonDocument::fromJson(run(command).toUtf8()).object();
}

void Lab::apply(const QByteArray& manifest) const
{
    run({"kubectl", "apply", "--validate=false", "-f", writeFile(scratch("manifest.yaml"), manifest)});
}

} // namespace leaseline::test
