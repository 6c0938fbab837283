# diptest has no wheel for Linux on ARM. This stage has the compiler, so that the image need not.
FROM python:3.12-slim AS build
RUN apt-get update && apt-get install --yes --no-install-recommends g++
RUN python -m venv /opt/modesurvey
COPY . /source
RUN /opt/modesurvey/bin/pip install --no-cache-dir --prefer-binary /source

FROM python:3.12-slim
# A diptest that was compiled above needs OpenMP's library.
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -r /var/lib/apt/lists/* \
    && useradd --create-home modesurvey \
    && install -d -m 700 -o modesurvey /data /files
COPY --from=build /opt/modesurvey /opt/modesurvey
USER modesurvey
ENV PATH=/opt/modesurvey/bin:$PATH MODESURVEY_DATA=/data
# Where commands read and write users' files; see docs/how-to/hosting.md.
WORKDIR /files
EXPOSE 8000
CMD ["modesurvey", "serve", "--host", "0.0.0.0"]
