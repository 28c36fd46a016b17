"""The light and dark looks.

Palettes are explicit, because asking Qt for a colour scheme does nothing on some systems.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import qtawesome
from PySide6.QtCore import QDir
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Theme:
    """The window's colours, each written like #4477aa."""

    window: str
    base: str
    stripe: str
    line: str
    text: str
    muted: str
    accent: str
    error: str
    warning: str
    good: str
    floor: str
    fog: str
    keyword: str


THEMES = {
    "light": Theme(
        window="#f2f4f7",
        base="#ffffff",
        stripe="#f7f8fa",
        line="#c4cad4",
        text="#1d2433",
        muted="#5d6879",
        accent="#2b6cb0",
        error="#c0362c",
        warning="#a15c07",
        good="#1b7a43",
        floor="#fbfaf5",
        fog="#39435a",
        keyword="#8a3ab9",
    ),
    "dark": Theme(
        window="#23272f",
        base="#1a1d23",
        stripe="#20242b",
        line="#4c5566",
        text="#e4e7ec",
        muted="#9aa4b5",
        accent="#5b9ce6",
        error="#ff8078",
        warning="#f0b04f",
        good="#5fcf8d",
        floor="#454c5a",
        fog="#07090d",
        keyword="#d2a0f5",
    ),
}
_ICON_COLOR = "#7a8699"
"""Readable on both themes, so that icons outlive a change of theme."""
_ICON_SIDES = (16, 48)


def theme() -> Theme:
    return THEMES["dark" if QApplication.palette().color(QPalette.ColorRole.Window).lightness() < 128 else "light"]


def tint(color: str, opacity: float) -> QColor:
    faded = QColor(color)
    faded.setAlphaF(opacity)
    return faded


def _drawn(glyph: QIcon) -> QIcon:
    """Qt asks for a negative size when a button is squeezed flat, and a font icon would try to paint that."""
    drawn = QIcon()
    for side in _ICON_SIDES:
        usual = glyph.pixmap(side)
        drawn.addPixmap(usual)
        drawn.addPixmap(usual, QIcon.Mode.Selected)
        drawn.addPixmap(glyph.pixmap(side, QIcon.Mode.Disabled), QIcon.Mode.Disabled)
    return drawn


@cache
def icon(name: str, color: str = _ICON_COLOR) -> QIcon:
    return _drawn(qtawesome.icon(f"mdi6.{name}", color=color, color_disabled=tint(color, 0.35)))


@cache
def swatch(color: str) -> QIcon:
    outline = [{"color": color}, {"color": tint("#ffffff", 0.55)}]
    return _drawn(qtawesome.icon("mdi6.square-rounded", "mdi6.square-rounded-outline", options=outline))


def severity_icon(severity: str) -> QIcon:
    if severity == "offer":
        return icon("lightbulb-on-outline")
    return icon("alert-circle", "#e0564c") if severity == "error" else icon("alert", "#d9922b")


def apply_palette(application: QApplication, name: str) -> None:
    look = THEMES[name]
    palette = QPalette(QColor(THEMES[name].window))
    role = QPalette.ColorRole
    colors = {
        look.window: (role.Window, role.Button),
        look.base: (role.Base, role.ToolTipBase, role.HighlightedText),
        look.stripe: (role.AlternateBase,),
        look.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        look.muted: (role.PlaceholderText,),
        look.accent: (role.Highlight, role.Link, role.Accent),
    }
    for color, roles in colors.items():
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, tint(look.muted, 0.6))
    if application.style().name() not in ("fusion", ""):
        application.setStyle("Fusion")
    application.setPalette(palette)


def apply_style_sheet(application: QApplication, name: str) -> None:
    look = THEMES[name]
    # By a prefix, so that no character of the installation's path can upset the style sheet.
    QDir.setSearchPaths("pictures", [str(Path(__file__).with_name("pictures"))])
    application.setStyleSheet(
        f"""
        QLabel[role="title"] {{ font-size: 15pt; font-weight: 600; }}
        QLabel[role="heading"] {{ font-weight: 600; }}
        QLabel[role="muted"] {{ color: {look.muted}; }}
        QLabel[role="error"] {{ color: {look.error}; }}
        QLabel[role="warning"] {{ color: {look.warning}; }}
        QLabel[role="banner"] {{ border-left: 3px solid {look.warning}; background: {look.base}; padding: 5px; }}
        QLabel[role="alarm"] {{ border-left: 3px solid {look.error}; background: {look.base}; padding: 5px;
            font-weight: 600; }}
        QFrame[role="card"] {{ background: {look.base}; border: 1px solid {look.line}; border-radius: 6px; }}
        QFrame[role="notice"] {{ background: {look.base}; border-left: 4px solid {look.accent};
            border-bottom: 1px solid {look.line}; }}
        QToolButton:checked {{ border: 2px solid {look.accent}; border-radius: 3px; background: {look.base}; }}
        QToolButton[role="fold"] {{ border: none; font-weight: 600; padding: 3px 0; }}
        QLineEdit, QPlainTextEdit {{ border: 1px solid {look.line}; border-radius: 3px; padding: 2px;
            background: {look.base}; }}
        QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {look.accent}; }}
        QCheckBox::indicator, QListView::indicator, QMenu::indicator {{ border: 1px solid {look.muted};
            border-radius: 2px; background: {look.base}; width: 12px; height: 12px; }}
        QCheckBox::indicator:checked, QListView::indicator:checked, QMenu::indicator:checked {{
            border-color: {look.accent}; background: {look.accent}; image: url(pictures:tick-{name}.svg); }}
        QCheckBox::indicator:focus {{ border-color: {look.text}; }}
        QCheckBox::indicator:disabled {{ border-color: {look.line}; }}
        QCheckBox::indicator:checked:disabled {{ background: {look.line}; }}
        QRadioButton::indicator {{ border: 1px solid {look.muted}; border-radius: 7px; background: {look.base};
            width: 12px; height: 12px; }}
        QRadioButton::indicator:checked {{ border-color: {look.accent}; background: {look.accent};
            image: url(pictures:tick-{name}.svg); }}
        QFrame[role="chosen"] {{ background: {look.base}; border: 1px solid {look.accent}; border-radius: 6px; }}
        QDockWidget {{ titlebar-close-icon: url(pictures:close.svg); titlebar-normal-icon: url(pictures:float.svg); }}
        QToolButton::menu-indicator {{ image: none; }}
        QMenu {{ border: 1px solid {look.muted}; background: {look.base}; padding: 2px; }}
        QMenu::item {{ padding: 4px 20px 4px 10px; }}
        QMenu::item:selected {{ background: {look.accent}; color: {look.base}; }}
        QMenu::separator {{ height: 1px; margin: 2px 6px; background: {look.line}; }}
        QMenu::indicator, QMenu::icon {{ position: relative; left: 4px; }}
        QToolBar {{ border: none; spacing: 3px; padding: 2px; }}
        QMainWindow[role="panels"] > QTabBar::tab {{ height: 0; margin: 0; padding: 0; border: none; }}
        QTabBar[role="panels"]::tab {{ padding: 4px 9px; border: none; border-bottom: 2px solid transparent;
            color: {look.muted}; }}
        QTabBar[role="panels"]::tab:selected {{ border-bottom-color: {look.accent}; color: {look.text}; }}
        QTabBar[role="workspaces"]::tab {{ padding: 6px 18px; border: none; font-weight: 600;
            border-bottom: 3px solid transparent; color: {look.muted}; }}
        QTabBar[role="workspaces"]::tab:selected {{ border-bottom-color: {look.accent}; color: {look.text}; }}
        """
    )
