FROM python:3.12-slim
COPY . /source
RUN pip install --no-cache-dir /source \
    && rm -r /source \
    && useradd --create-home modesurvey \
    && install -d -m 700 -o modesurvey /data
USER modesurvey
ENV MODESURVEY_DATA=/data
EXPOSE 8000
CMD ["modesurvey", "serve", "--host", "0.0.0.0"]
