<scene version="3.0.0">
  <integrator type="aov">
    <string name="aovs" value="object:shape_index,depth:depth,uv:uv,albedo:albedo,normal:sh_normal"/>
    <!-- Samples are seeded by block, and the default size follows the number of cores. -->
    <integer name="block_size" value="32"/>
    <integrator type="path" name="image">
      <integer name="max_depth" value="4"/>
      <integer name="block_size" value="32"/>
    </integrator>
  </integrator>

  <sensor type="perspective">
    <float name="fov" value="50"/>
    <transform name="to_world"><lookat origin="0, 2.2, 5.5" target="0, 0.6, 0" up="0, 1, 0"/></transform>
    <sampler type="multijitter">
      <integer name="sample_count" value="16"/>
      <integer name="seed" value="0"/>
    </sampler>
    <film type="hdrfilm">
      <integer name="width" value="160"/>
      <integer name="height" value="100"/>
      <!-- A wider filter would smear the ids. -->
      <rfilter type="box"/>
    </film>
  </sensor>

  <emitter type="constant"><rgb name="radiance" value="0.2, 0.25, 0.35"/></emitter>
  <emitter type="point">
    <point name="position" value="2, 4, 3"/>
    <rgb name="intensity" value="60, 56, 50"/>
  </emitter>

  <shape type="rectangle" id="floor">
    <transform name="to_world"><scale value="3"/><rotate x="1" angle="-90"/></transform>
    <bsdf type="diffuse">
      <texture type="checkerboard" name="reflectance">
        <rgb name="color0" value="0.6"/>
        <rgb name="color1" value="0.25"/>
        <transform name="to_uv"><scale x="3" y="3"/></transform>
      </texture>
    </bsdf>
  </shape>

  <shape type="cube" id="crate">
    <transform name="to_world"><scale value="0.5"/><rotate y="1" angle="30"/><translate value="-1.5, 0.5, 0"/></transform>
    <boolean name="flip_normals" value="false"/>
    <bsdf type="twosided">
      <bsdf type="diffuse">
        <texture type="checkerboard" name="reflectance">
          <rgb name="color0" value="0.6, 0.35, 0.1"/>
          <rgb name="color1" value="0.3, 0.15, 0.05"/>
        </texture>
      </bsdf>
    </bsdf>
  </shape>

  <shape type="sphere" id="ball">
    <transform name="to_world"><scale value="0.6"/><translate value="0, 0.6, 0.5"/></transform>
    <bsdf type="roughplastic">
      <rgb name="diffuse_reflectance" value="0.6, 0.05, 0.04"/>
      <float name="alpha" value="0.15"/>
    </bsdf>
  </shape>

  <shape type="cylinder" id="column">
    <point name="p0" value="1.5, 0, 0"/>
    <point name="p1" value="1.5, 2.3, 0"/>
    <float name="radius" value="0.4"/>
    <bsdf type="normalmap">
      <rgb name="normalmap" value="0.5, 0.7, 0.95"/>
      <bsdf type="diffuse"><rgb name="reflectance" value="0.2, 0.5, 0.45"/></bsdf>
    </bsdf>
  </shape>
</scene>
