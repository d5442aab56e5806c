#pragma once

#include "ui/export/plans.h"

#include <QDialog>

class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace leaseline::ui {

/// Asks what to export, and where to. It deletes itself when it is closed.
class ExportDialog : public QDialog {
public:
    struct Offer {
        ExportOptions options;
        /// The ranges to choose from, each with its description.
        std::vector<std::pair<QString, Span>> ranges;
        /// If set, only this lane is chosen at first.
        QString laneId;
        /// A comparison has no choice of lanes, and only pictures and reports.
        bool isComparison = false;
    };

    ExportDialog(Offer offer, QWidget* parent);

    ExportOptions options() const;
    Span range() const;

private:
    void addRow(const QString& label, QWidget* field);
    void formatChanged();
    void check();
    void browse();

    Offer m_offer;
    QFormLayout* m_form;
    QComboBox* m_format;
    QComboBox* m_range;
    QComboBox* m_lanes;
    QComboBox* m_theme;
    QSpinBox* m_width;
    QSpinBox* m_height;
    QDoubleSpinBox* m_scale;
    QLineEdit* m_testName;
    QLineEdit* m_path;
    QLabel* m_remark;
    QPushButton* m_accept = nullptr;
};

} // namespace leaseline::ui
