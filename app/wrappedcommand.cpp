#include "app/wrappedcommand.h"

#include "app/command.h"
#include "model/base/text.h"
#include "model/platform/platform.h"

#include <QDir>
#include <QStandardPaths>

namespace leaseline::app {

WrappedCommand::WrappedCommand(const QStringList& words, const QString& recording)
{
    auto environment = QProcessEnvironment::systemEnvironment();
    environment.insert("LEASELINE_RECORDING", QFileInfo(recording).absoluteFilePath());
    m_process.setProcessEnvironment(environment);
    m_process.setProgram(words.first());
    m_process.setArguments(words.mid(1));
    m_process.setProcessChannelMode(QProcess::ForwardedChannels);
    m_process.setInputChannelMode(QProcess::ForwardedInputChannel);
    platform::resetSignalsOf(m_process);
    connect(&m_process, &QProcess::finished, this, [this](int code, QProcess::ExitStatus how) {
        emit ended(how == QProcess::NormalExit ? code : 128 + (code & 127));
    });
    connect(&m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error != QProcess::FailedToStart)
            return;
        printProgress(QString("leaseline: %1 could not start: %2. Check that it runs by itself.")
                          .arg(name(), m_process.errorString()));
        emit ended(126);
    });
}

bool WrappedCommand::exists() const
{
    const auto program = QDir::fromNativeSeparators(m_process.program());
    return !QStandardPaths::findExecutable(program.contains('/') ? QFileInfo(program).absoluteFilePath() : program)
                .isEmpty();
}

QString WrappedCommand::name() const
{
    return plainLine(QFileInfo(m_process.program()).fileName(), 60);
}

void WrappedCommand::interrupt(int signal)
{
    QTimer::singleShot(30s, &m_process, &QProcess::kill);
    platform::passOn(signal, m_process);
}

} // namespace leaseline::app
