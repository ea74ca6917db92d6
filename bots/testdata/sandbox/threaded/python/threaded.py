"""Decides in a thread, after doing what ordinary programs do."""
import asyncio
import concurrent.futures
import decimal
import hashlib
import logging
import os
import random
import shutil
import sqlite3
import tempfile
import uuid

import strategy

asyncio.run(asyncio.to_thread(random.SystemRandom().random))
with tempfile.TemporaryDirectory() as folder:
    database = sqlite3.connect(folder + "/memo.db")
    with database:
        database.execute("CREATE TABLE memo AS SELECT ? AS id", [str(uuid.uuid4())])
    database.close()
    shutil.copyfile(folder + "/memo.db", folder + "/copy.db")
    os.replace(folder + "/copy.db", folder + "/memo.db")
logging.basicConfig(filename=os.path.join(tempfile.gettempdir(), "bot.log"))
logging.warning("%s %s", decimal.Decimal(os.cpu_count()), hashlib.sha256(open("strategy.py", "rb").read()).hexdigest())
pool = concurrent.futures.ThreadPoolExecutor(4)


def holds(ask, target):
    return pool.submit(strategy.holds, ask, target).result()
