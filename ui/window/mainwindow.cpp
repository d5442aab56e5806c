#include "ui/window/mainwindow.h"

#include "model/base/text.h"
#include "ui/compare/comparewindow.h"
#include "ui/drawing.h"
#include "ui/menus/lanesmenu.h"
#include "ui/menus/toolbar.h"
#include "ui/timeline/lanes/lanes.h"
#include "ui/window/importdialog.h"
#include "ui/window/notices.h"
#include "ui/window/recordingdialogs.h"
#include "ui/window/startpage.h"

#include <QApplication>
#include <QFileDialog>
#include <QLabel>
#include <QMenuBar>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>
#include <QVBoxLayout>

namespace leaseline::ui {

namespace {

const char* const mouseHelp =
    "The wheel zooms, and with Shift it pans. A drag selects a range, and Z or a double click zooms to it; with Shift "
    "or the middle button a drag pans. A click pins the crosshair, and Shift with an arrow key moves it.\n"
    "The keys 1 to 7 choose a view. Click a legend to hide a series. Drag a lane by its labels to move it, and by its "
    "lower edge to resize it. "
    "A right click has the rest. The menus show every key.";

} // namespace

MainWindow::MainWindow(Session& session, Preferences& preferences)
    : m_session(session)
    , m_preferences(preferences)
    , m_clusterBanner(new Banner(preferences.theme(), "Cluster notice"))
    , m_fileBanner(new Banner(preferences.theme(), "Recording notice"))
    , m_resultBanner(new ResultBanner(preferences.theme()))
    , m_pages(new QStackedWidget)
    , m_startPage(new StartPage(session, preferences))
    , m_dashboard(new Dashboard(session, preferences))
    , m_exporter(session, *m_dashboard, preferences, *m_resultBanner)
    , m_status(new QLabel)
{
    createBody();
    createMenus();
    if (!restoreGeometry(preferences.values().geometry))
        resize(sizeOnScreen(*this));

    m_repaint.setSingleShot(true);
    connect(&m_repaint, &QTimer::timeout, this, &MainWindow::refresh);
    connect(&session, &Session::changed, this, [this] {
        if (!m_repaint.isActive() && !isMinimized())
            m_repaint.start(m_dashboard->timeline() != nullptr ? 400ms : 30ms);
    });
    connect(&session, &Session::replaced, this, &MainWindow::sessionReplaced);
    connect(&session, &Session::kubeconfigChosen, this, [this] { showStartPage(true); });
    connect(&session, &Session::marksChanged, this, &MainWindow::refresh);
    connect(&session, &Session::fileInUse, &preferences, &Preferences::noteRecentFile);
    connect(&session, &Session::markFailed, this,
            [this](const Mark&, const QString& reason) { m_resultBanner->announce(Level::Bad, reason); });
    connect(&session, &Session::fileNoticed, this,
            [this](const QString& text) { m_resultBanner->announce(Level::Warning, text); });
    connect(&preferences, &Preferences::changed, this, &MainWindow::preferencesChanged);
    connect(m_clusterBanner, &Banner::clicked, this, [this] {
        clusterNoticeOf(m_session).remedy == Notice::Remedy::Trust ? m_session.trustSchedulerPods()
                                                                   : showStartPage(true);
    });
    connect(m_startPage, &StartPage::contextChosen, this, &MainWindow::connectTo);
    connect(m_startPage, &StartPage::fileChosen, this, [this](const QString& path) { sessionToOpenIn().open(path); });
    preferencesChanged();
    sessionReplaced();
}

void MainWindow::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::WindowStateChange && !isMinimized() && m_toolBar != nullptr)
        refresh();
    QMainWindow::changeEvent(event);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    m_preferences.change([this](Preferences::Values& values) {
        values.geometry = saveGeometry();
        values.splitter = m_dashboard->splitter().saveState();
    });
    // The recording ends with its window, even if another window keeps the program running.
    m_session.close();
    QMainWindow::closeEvent(event);
}

void MainWindow::createBody()
{
    m_pages->addWidget(m_dashboard);
    m_pages->addWidget(m_startPage);
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins(10, 8, 10, 0);
    column->setSpacing(8);
    column->addWidget(m_clusterBanner);
    column->addWidget(m_fileBanner);
    // The result banner overlaps the bottom of the page, so that the charts don't jump when it appears.
    auto* layers = new QGridLayout;
    column->addLayout(layers, 1);
    layers->addWidget(m_pages, 0, 0);
    layers->addWidget(m_resultBanner, 0, 0, Qt::AlignBottom);
    m_resultBanner->raise();

    m_status->setTextFormat(Qt::PlainText);
    m_status->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_status->setAccessibleName("Status");
    m_status->setContentsMargins(10, 2, 10, 2);
    m_status->setFont(uiFont(12));
    statusBar()->addWidget(m_status, 1);
    statusBar()->setSizeGripEnabled(false);
}

void MainWindow::createMenus()
{
    createFileMenu();
    m_viewMenu = new ViewMenu(*m_dashboard, m_preferences, this);
    auto* lanes = new LanesMenu(*m_dashboard, m_preferences, m_exporter, this);
    m_eventsMenu = new EventsMenu(*m_dashboard, m_session, this);
    for (QMenu* menu : std::initializer_list<QMenu*>{m_viewMenu, lanes, m_eventsMenu})
        menuBar()->addMenu(menu);
    m_contextMenu = menuBar()->addMenu("&Cluster");
    connect(m_contextMenu, &QMenu::aboutToShow, this, &MainWindow::fillContextMenu);
    fillContextMenu();

    auto* help = menuBar()->addMenu("&Help");
    help->addAction("&Mouse and keys", Qt::Key_F1, this,
                    [this] { m_resultBanner->announce(Level::Neutral, mouseHelp); });
    help->addAction("&About Leaseline", this, [this] {
        m_resultBanner->announce(Level::Neutral,
                                 "Leaseline " LEASELINE_VERSION ", a flight recorder for a Kubernetes control plane. "
                                 "Free software under the GNU GPL, version 3.");
    });

    m_toolBar = new ToolBar(m_session, *m_dashboard,
                            {m_contextMenu, m_viewMenu, lanes, m_eventsMenu->addMark(), m_exports.first(3)});
    addToolBar(m_toolBar);
}

void MainWindow::createFileMenu()
{
    auto* file = menuBar()->addMenu("&File");
    file->addAction("Start pa&ge", Qt::ALT | Qt::Key_Home, this, [this] { showStartPage(true); });
    m_backToRun = file->addAction("&Back to the timeline", this, [this] { showStartPage(false); });
    m_startPage->offer(m_backToRun);
    m_chooseKubeconfig = file->addAction("Choose a kubecon&fig…", Qt::CTRL | Qt::Key_K, this, [this] {
        if (const auto path = QFileDialog::getOpenFileName(this, "Choose a kubeconfig", QDir::home().filePath(".kube"));
            !path.isEmpty())
            m_session.useKubeconfig(path);
    });
    m_startPage->offer(m_chooseKubeconfig);
    m_startPage->offer(file->addAction("Play the &demo", this, [this] { sessionToOpenIn().playDemo(); }));
    m_startPage->offer(file->addAction("&Open a recording…", QKeySequence::Open, this, [this] {
        if (const auto path = askForRecording(this, m_preferences, "Open a recording"); !path.isEmpty())
            sessionToOpenIn().open(path);
    }));
    m_startPage->offer(file->addAction("Co&mpare runs…", Qt::CTRL | Qt::Key_D, this, &MainWindow::compare));
    m_startPage->offer(
        file->addAction("&Import from Prometheus…", Qt::CTRL | Qt::Key_I, this, &MainWindow::askForImport));
    file->addSeparator();
    m_exports = {
        file->addAction("&Copy picture", Qt::CTRL | Qt::SHIFT | Qt::Key_C, this, [this] { m_exporter.copyPicture(); }),
        file->addAction("&Save picture", QKeySequence::Save, this, [this] { m_exporter.savePicture(); }),
        file->addAction("&Report…", Qt::CTRL | Qt::Key_R, this, [this] { m_exporter.askForReport(); }),
        file->addAction("&Export…", Qt::CTRL | Qt::Key_E, this, [this] { m_exporter.ask(); }),
        file->addAction("Copy the summary as Mar&kdown", Qt::CTRL | Qt::SHIFT | Qt::Key_M, this,
                        [this] { m_exporter.copySummary(); }),
    };
    m_exports[2]->setIconText("Report…");
    file->addSeparator();
    file->addAction("C&lose", QKeySequence::Close, this, &QWidget::close);
    file->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, &QApplication::closeAllWindows);
}

void MainWindow::fillContextMenu()
{
    m_contextMenu->clear();
    for (const auto& context : m_session.contexts()) {
        auto* action =
            m_contextMenu->addAction(escapeAmpersands(context), this, [this, context] { connectTo(context); });
        // macOS would take a name such as `config-test` for its own menu.
        action->setMenuRole(QAction::NoRole);
        action->setCheckable(true);
        action->setChecked(m_session.isRecording(context));
    }
    if (m_contextMenu->isEmpty())
        m_contextMenu->addAction("The kubeconfig has no contexts")->setEnabled(false);
    m_contextMenu->addSeparator();
    m_contextMenu->addAction(m_chooseKubeconfig);
}

void MainWindow::sessionReplaced()
{
    m_dashboard->reset();
    showStartPage(false);
}

void MainWindow::preferencesChanged()
{
    m_session.setZone(m_preferences.zone());
    refresh();
    update();
}

void MainWindow::refresh()
{
    m_dashboard->refresh();
    const auto timeline = m_dashboard->timeline();
    const bool isStuck = m_session.feed() == nullptr && (!m_session.problem().isEmpty() || m_wantsStartPage);
    QWidget* page = m_wantsStartPage || isStuck ? static_cast<QWidget*>(m_startPage) : m_dashboard;
    if (page == m_startPage)
        m_startPage->refresh();
    if (page != m_pages->currentWidget() || focusWidget() == nullptr) {
        m_pages->setCurrentWidget(page);
        page->setFocus();
    }

    m_viewMenu->refresh();
    m_eventsMenu->refresh();
    m_toolBar->refresh();
    m_backToRun->setEnabled(page == m_startPage && !isStuck);
    for (auto* action : std::as_const(m_exports))
        action->setEnabled(timeline != nullptr);

    const auto notice = clusterNoticeOf(m_session);
    m_clusterBanner->setMessage(notice.level, printable(notice.text),
                                notice.remedy == Notice::Remedy::Trust                              ? "Trust these pods"
                                : notice.remedy == Notice::Remedy::StartPage && page != m_startPage ? "Start page"
                                                                                                    : "");
    m_fileBanner->setMessage(Level::Bad, timeline != nullptr ? printable(m_session.feed()->problem()) : QString());
    m_status->setText(printable(statusOf(m_session)));
    setWindowTitle(timeline == nullptr
                       ? "Leaseline"
                       : timeline->run.context + (m_session.isDemo() ? " (demo)" : "") + " – Leaseline");
}

void MainWindow::showStartPage(bool isWanted)
{
    m_wantsStartPage = isWanted;
    refresh();
}

void MainWindow::connectTo(const QString& context)
{
    m_session.isRecording(context) ? showStartPage(false) : m_session.connectTo(context);
}

Session& MainWindow::sessionToOpenIn()
{
    // A look at an old run must not end the one that is being recorded.
    if (!m_session.isRecording())
        return m_session;
    auto* session = new Session(ConnectRequest{.kubeconfig = m_session.request().kubeconfig});
    auto* window = new MainWindow(*session, m_preferences);
    window->setAttribute(Qt::WA_DeleteOnClose);
    connect(window, &QObject::destroyed, session, &QObject::deleteLater);
    window->show();
    showStartPage(false);
    return *session;
}

void MainWindow::compare()
{
    const bool showsOne = m_dashboard->timeline() != nullptr && m_pages->currentWidget() == m_dashboard;
    const auto run = showsOne ? m_session.feed()->path() : askForRecording(this, m_preferences, "The run to judge");
    const auto baseline = run.isEmpty() ? QStringList() : askForBaseline(this, m_preferences);
    if (!baseline.isEmpty())
        (new CompareWindow(baseline + QStringList(run), m_preferences))->show();
}

void MainWindow::askForImport()
{
    if (m_importDialog == nullptr) {
        m_importDialog = new ImportDialog(m_session, this);
        const auto open = [this](const QString& path, const Output&) {
            sessionToOpenIn().open(path);
            return "Imported into " + shortPath(path);
        };
        connect(m_importDialog, &QDialog::accepted, this, [this, open] {
            m_resultBanner->run(m_importDialog->plan(), std::bind_front(open, m_importDialog->path()), "Importing");
        });
    }
    m_importDialog->show();
}

} // namespace leaseline::ui
