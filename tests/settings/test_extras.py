import sys

from deskhand.settings.extras import install_command


def test_the_command_installs_the_extras_packages_into_this_environment():
    command = install_command("ocr")
    assert sys.executable in command
    assert command.endswith(" onnxruntime rapidocr")
