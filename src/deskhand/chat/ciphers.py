"""The AES in which WeCom and WeChat carry files. They choose the modes, and each file has its own key."""

from deskhand.chat.interface import NotSentError


def encrypt(data: bytes, key: bytes) -> bytes:
    from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
    from cryptography.hazmat.primitives.padding import PKCS7

    padder, cipher = PKCS7(128).padder(), Cipher(algorithms.AES(key), modes.ECB()).encryptor()
    return cipher.update(padder.update(data) + padder.finalize()) + cipher.finalize()


def decrypt(data: bytes, key: bytes, iv: bytes | None = None) -> bytes:
    """CBC with an `iv`, and ECB without."""
    from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

    try:
        cipher = Cipher(algorithms.AES(key), modes.CBC(iv) if iv else modes.ECB()).decryptor()
        padded = cipher.update(data) + cipher.finalize()
    except ValueError:
        padded = b""
    # PKCS #7, but to as many as 32 bytes, which is more than AES's own block.
    if not padded or not 0 < padded[-1] <= 32 or not padded.endswith(padded[-1:] * padded[-1]):
        raise NotSentError("The file arrived damaged. Send it again.")
    return padded[: -padded[-1]]
