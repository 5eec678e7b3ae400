from setuptools import setup

setup()  # scrapyd-deploy builds its egg through this file, whatever the build backend.
