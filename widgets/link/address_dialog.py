"""Choosing where to listen, and remembering it."""

from collections.abc import Callable

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from model.errors import MindbenchError
from model.link.address import LOOPBACK, MAX_PORT, PORT, Address
from widgets.common import column, label, tip


def remembered_address(settings: QSettings) -> Address:
    try:
        return Address(
            str(settings.value("link/host", LOOPBACK)),
            int(str(settings.value("link/port", PORT))),
            str(settings.value("link/token", "")),
        )
    except (ValueError, MindbenchError):
        return Address()


def remember_address(settings: QSettings, address: Address) -> None:
    settings.setValue("link/host", address.host)
    settings.setValue("link/port", address.port)
    settings.setValue("link/token", address.token)


class AddressDialog(QDialog):
    def __init__(self, parent: QWidget, address: Address, listen: Callable[[Address], None]) -> None:
        """It stays open for as long as `listen` raises MindbenchError."""
        super().__init__(parent)
        self.setWindowTitle("Where to listen")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._listen = listen
        self.host = QLineEdit(address.host, placeholderText=LOOPBACK)
        self.port = QSpinBox(maximum=MAX_PORT)
        self.port.setSpecialValueText("Any that is free")
        self.port.setValue(address.port)
        self.token = QLineEdit(address.token, placeholderText="None", maxLength=200)
        form = QFormLayout()
        for title, box, tooltip in (
            ("Address", self.host, "One of this computer's IP addresses. 0.0.0.0 is all of them."),
            ("Port", self.port, f"The game must use the same. The runtimes' own is {PORT}."),
            ("Token", self.token, "A password that a game must give. It is kept with the window's settings."),
        ):
            box.setToolTip(tip(tooltip))
            form.addRow(title, box)
        about = label(
            f"Only games on this computer reach {LOOPBACK}. For a console or another computer, give this one's address "
            "on your network, and a token. The link is not encrypted.",
            "muted",
            wrap=True,
        )
        self.trouble = label(role="error", wrap=True)
        self.trouble.hide()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.listen = buttons.addButton("Listen", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._try)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(about, form, self.trouble, buttons, margin=10, spacing=10))
        self.setMinimumWidth(400)

    def _try(self) -> None:
        try:
            self._listen(Address(self.host.text().strip() or LOOPBACK, self.port.value(), self.token.text().strip()))
        except MindbenchError as error:
            self.trouble.setText(str(error))
            self.trouble.show()
            self.adjustSize()
        else:
            self.accept()
